// Shows how far a slow upload or import has come. The forms work without it.

const form = document.querySelector("form[data-slow]");
const status = form.querySelector("[data-progress]");
let timer;

async function update() {
  status.hidden = false;
  const response = await fetch(status.dataset.progress).catch(() => null);
  const { done, total } = response?.ok ? await response.json() : {};
  if (total) Object.assign(status.querySelector("progress"), { max: total, value: done });
}

if (status) {
  form.addEventListener("submit", () => (timer ??= setInterval(update, 500)));
  // The back button can bring this page back just as it was left.
  addEventListener("pagehide", () => {
    timer = clearInterval(timer);
    status.hidden = true;
  });
}
