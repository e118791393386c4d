// The button beside each command. Where the clipboard is barred, the command is left selected.
for (const box of document.querySelectorAll('.command')) {
    const code = /** @type {HTMLElement} */ (box.querySelector('code'));
    const button = /** @type {HTMLElement} */ (box.querySelector('button'));
    button.hidden = false;
    button.addEventListener('click', async () => {
        getSelection()?.selectAllChildren(code);
        await navigator.clipboard.writeText(code.textContent ?? '');
        button.textContent = 'Copied';
    });
}
