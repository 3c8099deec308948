// Files and links are made in the browser, so the server stores nothing.
onFrame(({ kind, content }) => {
  if (kind === "link") {
    const link = `${location.origin}${location.pathname}?${content}`;
    const box = Object.assign(document.createElement("input"), { value: link, readOnly: true });
    box.setAttribute("aria-label", "Link");
    view.replaceChildren(box);
    box.select();
    navigator.clipboard?.writeText(link).catch(() => {}); // the selected box is the way left
    return;
  }
  // Excel needs the byte order mark to read a CSV as UTF-8.
  const href = URL.createObjectURL(new Blob([kind === "csv" ? "\ufeff" : "", content]));
  Object.assign(document.createElement("a"), { href, download: `mucoco-run.${kind}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
});
