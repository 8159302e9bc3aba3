// From file://, a browser shows a linked file instead of saving it. It does save one from the page.
if (location.protocol === "file:") {
  addEventListener("DOMContentLoaded", () => {
    for (const link of document.querySelectorAll("a[data-notebook]")) {
      link.href = `data:application/x-ipynb+json;base64,${link.dataset.notebook}`;
    }
  });
}
