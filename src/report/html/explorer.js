// Who wins at a size and a number of calls. It only multiplies and adds what the run has measured.

/** @typedef {[size: number, callNs: number, onceNs: number | null, disturbed: boolean]} Point */
/** @typedef {{label: string, family: string, colour: string, resident: boolean, overhead: number, points: Point[]}} Config */
/** @typedef {{name: string, items: string, margin: number, patterns: Record<string, Config[]>}} Sweep */
/** @typedef {{config: Config, once: number, fixed: number, work: number, total: number, disturbed: boolean, aside: string}} Cost */

const CALLS = [1, 3, 10, 30, 100, 300, 1e3, 3e3, 1e4, 3e4, 1e5, 3e5, 1e6];

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {Sweep[]} */
const sweeps = JSON.parse(byId('sweeps').textContent ?? '');

/** @param {number} value @param {string[]} units @returns {string} */
function scaled(value, units) {
    if (value >= 999.5 && units.length > 1) return scaled(value / 1000, units.slice(1));
    return `${Number(value.toPrecision(3))}${units[0]}`;
}
/** @param {number} ns */
const time = (ns) => {
    if (ns >= 3570e9) return scaled(ns / 3600e9, [' h']);
    return ns >= 999.5e9 ? scaled(ns / 60e9, [' min']) : scaled(ns, [' ns', ' µs', ' ms', ' s']);
};
/** @param {number} number */
const count = (number) => scaled(number, ['', 'k', 'M', 'G', 'T']);

/** @param {Config[]} configs */
const sizesOf = (configs) =>
    [...new Set(configs.flatMap((config) => config.points.map(([size]) => size)))].sort((a, b) => a - b);

/** Each executor's best, the cheapest first. Those with an aside cannot win, and go last.
 * @param {Config[]} configs @param {number} size @param {number} calls @returns {Cost[]} */
function costsAt(configs, size, calls) {
    const all = configs.flatMap((config) => {
        const point = config.points.find(([measured]) => measured === size);
        if (!point) return [];
        const [, callNs, onceNs, disturbed] = point;
        const once = onceNs ?? 0;
        const fixed = calls * Math.min(config.overhead, callNs);
        const aside = config.resident ? ' (if the data is there)' : onceNs === null ? ' (without its first call)' : '';
        return [{ config, once, fixed, work: calls * callNs - fixed, total: once + calls * callNs, disturbed, aside }];
    });
    all.sort((a, b) => Number(a.aside !== '') - Number(b.aside !== '') || a.total - b.total);
    return all.filter((cost) => all.find((other) => other.config.family === cost.config.family) === cost);
}

/** @param {Cost[]} costs @param {number} margin */
function verdict(costs, margin) {
    const [best, next] = costs.filter((cost) => !cost.aside);
    if (!next) return 'Nothing else was measured at this size.';
    const rough = best.disturbed || next.disturbed ? ' That is rough, as the machine was disturbed.' : '';
    const ratio = next.total / best.total;
    if (ratio <= margin) return `A tie: ${best.config.label} and ${next.config.label} take about ${time(best.total)}.${rough}`;
    return `The winner is ${best.config.label}, in ${time(best.total)}; ${next.config.label} takes ${count(ratio)}× as long.${rough}`;
}

/** @param {string} tag @param {string} className @param {string} [text] */
const make = (tag, className, text = '') =>
    Object.assign(document.createElement(tag), { className, textContent: text });

/** @param {Cost} cost @param {number} longest */
function row(cost, longest) {
    const name = make('span', 'name', cost.config.label + cost.aside);
    const swatch = make('i', '');
    swatch.style.background = cost.config.colour;
    name.prepend(swatch);
    const bar = make('span', cost.total > longest ? 'bar cut' : 'bar');
    bar.style.width = `${Math.min(100, (100 * cost.total) / longest)}%`;
    bar.role = 'img';
    bar.ariaLabel = `paid once ${time(cost.once)}, overhead ${time(cost.fixed)}, work ${time(cost.work)}`;
    bar.title = bar.ariaLabel;
    for (const part of /** @type {const} */ (['once', 'fixed', 'work'])) {
        const percent = (100 * cost[part]) / cost.total;
        const piece = make('span', part);
        piece.style.width = `${percent}%`;
        bar.append(piece);
    }
    return [name, make('span', 'total', time(cost.total)), bar];
}

/** @param {string} id @param {string} text */
function describe(id, text) {
    byId(`${id}-text`).textContent = text;
    byId(id).ariaValueText = text;
}

/** The size that the reader chose. Another workload shows the nearest that it has. */
let chosenSize = 1e5;

/** @param {Event} [event] */
function show(event) {
    const sweep = sweeps[Number(byId('workload').value)];
    const pattern = byId('pattern').value;
    const configs = sweep.patterns[pattern] ?? [];
    const sizes = sizesOf(configs);
    const slider = byId('size');
    if (event?.target === slider || event?.type === 'pageshow') chosenSize = sizes[Number(slider.value)] ?? chosenSize;
    const distances = sizes.map((size) => Math.abs(Math.log(size / chosenSize)));
    const nearest = distances.indexOf(Math.min(...distances));
    Object.assign(slider, { max: String(sizes.length - 1), value: String(nearest) });
    const size = sizes[nearest] ?? chosenSize;
    const calls = CALLS[Number(byId('calls').value)];
    describe('size', size === 1 ? '1' : `${count(size)} ${sweep.items}`);
    describe('calls', `${count(calls)} ${calls === 1 ? 'call' : 'calls'}`);
    const costs = costsAt(configs, size, calls);
    byId('verdict').textContent = sizes.length ? verdict(costs, sweep.margin) : `This was not measured on ${pattern} data.`;
    const longest = Math.min(10 * (costs[0]?.total ?? 1), Math.max(...costs.map((cost) => cost.total)));
    byId('bars').replaceChildren(...costs.flatMap((cost) => row(cost, longest)));
}

const patterns = { fresh: 'fresh: written before each call', warm: 'warm: left alone between calls' };
for (const [name, text] of Object.entries(patterns))
    if (sweeps.some((sweep) => name in sweep.patterns)) byId('pattern').append(new Option(text, name));
byId('workload').append(...sweeps.map((sweep, index) => new Option(sweep.name, String(index))));
byId('workload').value = String(Math.max(0, sweeps.findIndex((sweep) => sweep.name === 'polynomial')));
Object.assign(byId('calls'), { max: String(CALLS.length - 1), value: '6' });
byId('explorer').addEventListener('input', show);
// On Back the browser puts the controls where they were, and sends no input event.
addEventListener('pageshow', show);
byId('explorer').hidden = false;
show();
