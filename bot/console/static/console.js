// Conveniences only: every page works without this.

document.addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  if (form.ariaBusy || (button?.dataset.confirm && !confirm(button.dataset.confirm))) {
    event.preventDefault();
  } else if (button?.dataset.busy) {
    form.ariaBusy = "true";
    button.dataset.idle = button.textContent;
    button.textContent = button.dataset.busy;
  }
});

// The back button restores a page as it was left.
addEventListener("pageshow", () => {
  for (const button of document.querySelectorAll("[data-idle]")) {
    button.textContent = button.dataset.idle;
    button.form.ariaBusy = null;
  }
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const group = event.target.closest("fieldset");
  const option = /^[1-9]$/.test(event.key) && group?.querySelectorAll("input")[event.key - 1];
  if (option) {
    option.checked = true;
    group.nextElementSibling.querySelector("input, button").focus();
  } else if (event.key === "/" && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    document.querySelector("[type=search]")?.focus();
  }
});

document.querySelector("[data-first]")?.focus({ preventScroll: true });
document.querySelector("[data-select]")?.select();

// On a phone the sections are a strip, which may hide the current one.
const current = document.querySelector(".side [aria-current]");
current?.parentElement.scrollTo(current.offsetLeft - innerWidth / 3, 0);
