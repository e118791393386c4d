// report.html in headless Chromium. The pictures that it takes go to $BUILD/screenshots.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

const build = path.resolve(process.env.BUILD ?? 'build');
const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
    args: ['--disable-background-networking', '--disable-component-update'],
});
after(() => browser.close());

// Serial takes 1 ns an item. The pool takes 1 µs and 0.25 ns an item, and 1 ms once.
function madeUpResults(poolLabel) {
    const lines = [
        { format: 'breakeven-results', version: 1, machine: {} },
        { type: 'begin', experiment: 'sum', kind: 'sweep', items: 'items' },
    ];
    [10, 1e3, 1e5, 1e7].forEach((size, race) => {
        const common = { type: 'measurement', size, race, streams: 0, pin: 'none', memory: 'pageable', chunk: 0,
            wait: 'default', challenger: 0, stage: 'grid', input_bytes: 0, output_bytes: 0, batch: 1, stop: 'budget' };
        lines.push(
            { ...common, label: 'serial', executor: 'serial', entrant: 0, threads: 1, samples_ns: Array(6).fill(size) },
            { ...common, label: poolLabel, executor: 'pool', entrant: 1, threads: 4, one_off_ns: { create: 1e6 },
                samples_ns: Array(6).fill(1000 + size / 4) });
    });
    return [...lines, { type: 'done' }, { type: 'end' }].map((line) => `${JSON.stringify(line)}\n`).join('');
}

function reportOf(name, results) {
    const folder = path.join(build, 'screenshots', name);
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, 'results.jsonl'), results);
    execFileSync(path.join(build, 'breakeven'), ['report', folder]);
    return path.join(folder, 'report.html');
}

// Fails on any console message, exception or request but the page's own.
async function visit(file, viewport, body, colorScheme = 'light') {
    const page = await browser.newPage({ viewport, colorScheme });
    const url = pathToFileURL(file).href;
    const trouble = [];
    page.on('console', (message) => trouble.push(message.text()));
    page.on('pageerror', (error) => trouble.push(error.message));
    page.on('request', (request) => request.url().split('#')[0] === url || request.url().startsWith('data:') || trouble.push(request.url()));
    await page.goto(url);
    await body(page);
    await page.close();
    assert.deepEqual(trouble, []);
}

const projector = { width: 1920, height: 1080 };
const phone = { width: 360, height: 780 };
const reference = () => reportOf('reference', execFileSync('gzip', ['-dc', 'plots/reference/results.jsonl.gz'], { maxBuffer: 1e8 }));

test('the keyboard moves the sliders, and they change the answer', () =>
    visit(reportOf('made-up', madeUpResults('pool of 4')), projector, async (page) => {
        const verdict = () => page.textContent('#verdict');
        for (let tabs = 0; (await page.evaluate(() => document.activeElement.id)) !== 'size'; tabs++) {
            assert.ok(tabs < 12);
            await page.keyboard.press('Tab');
        }
        for (const key of ['End', 'ArrowLeft', 'Tab', 'Home']) await page.keyboard.press(key);
        assert.equal(await verdict(), 'The winner is serial, in 100 µs; pool of 4 takes 10.3× as long.');
        await page.keyboard.press('End');
        assert.equal(await verdict(), 'The winner is pool of 4, in 26 s; serial takes 3.85× as long.');
        assert.equal(await page.getAttribute('.bar', 'aria-label'), 'paid once 1 ms, overhead 1 s, work 25 s');
        for (const key of ['Shift+Tab', 'Home']) await page.keyboard.press(key);
        assert.match(await verdict(), /^The winner is serial, in 10 ms/);
        assert.equal(await page.getAttribute('#size', 'aria-valuetext'), '10 items');
    }));

test('bars are to scale, with the winner on top, also after Back', () =>
    visit(reportOf('made-up', madeUpResults('pool of 4')), projector, async (page) => {
        await page.fill('#size', '3');
        await page.fill('#calls', '12');
        await page.goto('about:blank');
        await page.goBack();
        if ((await page.inputValue('#size')) !== '3') assert.fail('the browser has not restored the slider');
        await page.waitForFunction(() => document.querySelector('#size-text').textContent === '10M items');
        assert.deepEqual(await page.locator('.name').allTextContents(), ['pool of 4', 'serial']);
        assert.deepEqual(await page.locator('.total').allTextContents(), ['41.7 min', '2.78 h']);
        const [winner, loser] = await page.locator('.bar').evaluateAll((bars) => bars.map((bar) => bar.offsetWidth));
        assert.ok(Math.abs(winner / loser - 0.25) < 0.01);
    }));

test('the explorer starts on fresh data, and keeps the size for another workload', () =>
    visit(reference(), projector, async (page) => {
        assert.equal(await page.inputValue('#pattern'), 'fresh');
        await page.selectOption('#workload', { label: 'reduce' });
        assert.equal(await page.textContent('#size-text'), '100k items');
        await page.fill('#calls', '12');
        assert.match(await page.textContent('#verdict'), /^The winner is serial/);
        await page.selectOption('#pattern', 'warm');
        assert.match(await page.textContent('#verdict'), /^The winner is pool/);
        await page.fill('#calls', '0');
        assert.match(await page.textContent('#verdict'), /^The winner is serial/);
        for (const label of ['empty', 'determinant']) await page.selectOption('#workload', { label });
        assert.equal(await page.textContent('#size-text'), '100k matrices');
    }));

test('a tuned program is named, each finding stands once, and its command runs as copied', () => {
    const folder = path.join(build, 'screenshots', 'program');
    execFileSync(path.join(build, 'breakeven'), ['tune', '--threads', '1,2', '--budget', '1ms', '--allow-noise', '--metric', '[0-9]+',
        '--out', folder, '--', 'sh', '-c', 'echo "<b>  $((600 / {threads}))  &amp;"'], { stdio: 'ignore' });
    return visit(path.join(folder, 'report.html'), phone, async (page) => {
        assert.match(await page.title(), /^sh -c .*How many threads/);
        assert.equal(await page.getByText('Use 2 threads').count(), 1);
        assert.ok(await page.locator('img').isVisible());
        await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
        await page.locator('.command button').first().click();
        await page.getByText('Copied').waitFor();
        const copied = await page.evaluate(() => navigator.clipboard.readText());
        assert.equal(execFileSync('sh', ['-c', copied], { encoding: 'utf8' }), '<b>  300  &amp;\n');
    });
});

test('a label stays text', () => {
    const label = '</script><img src=x onerror=console.log(1)>';
    return visit(reportOf('label', madeUpResults(label)), projector, async (page) => {
        assert.ok((await page.textContent('#bars')).includes(label));
    });
});

test('a whole run fits a projector, a phone and paper', async () => {
    const file = reference();
    for (const [name, viewport] of Object.entries({ projector, phone })) {
        await visit(file, viewport, async (page) => {
            assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
            assert.ok(await page.evaluate(() => document.images.length > 20 && [...document.images].every((image) => image.naturalWidth > 0)));
            // A plot's text is 14 px at its own width.
            assert.ok(await page.evaluate(() => [...document.images].filter((image) => image.checkVisibility())
                .every((image) => (14 * image.width) / image.naturalWidth >= 10)));
            assert.ok(await page.evaluate(() => [...document.querySelectorAll('section:not(#explorer)')]
                .every((section) => section.querySelectorAll(':scope > figure').length <= 1)));
            await page.screenshot({ path: path.join(build, 'screenshots', `${name}.png`) });
            if (name === 'projector') {
                await page.locator('figure a').last().click();
                assert.ok(await page.locator(':target + figure img[alt^="reduce/warm: time"]').isVisible());
                await page.locator('figure a').nth(-2).click();
                assert.equal(await page.textContent(':target h2'), 'reduce');
            } else {
                // Nothing scrolls sideways, even when all is unfolded.
                assert.ok(await page.evaluate(() => {
                    for (const details of document.querySelectorAll('details')) details.open = true;
                    return [...document.querySelectorAll('.scroll')].every((box) => box.scrollWidth <= box.clientWidth);
                }));
            }
            await page.click('.back');
            assert.equal(await page.getAttribute(':target', 'id'), 'contents');
            await page.locator('#explorer').screenshot({ path: path.join(build, 'screenshots', `${name}-explorer.png`) });
            if (name === 'projector') await page.pdf({ path: path.join(build, 'screenshots', 'paper.pdf') });
        });
    }
    await visit(file, projector, async (page) => {
        assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor), 'rgb(20, 20, 20)');
        await page.screenshot({ path: path.join(build, 'screenshots', 'dark.png') });
    }, 'dark');
});
