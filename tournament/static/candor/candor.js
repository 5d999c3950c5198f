// Conveniences for every page. Each page works without them.

const language = document.documentElement.lang;
// The browser's own variant of the page's language decides the order of day and month.
const locale = navigator.languages.find((tag) => tag.startsWith(language.slice(0, 2))) ?? language;

function showInReadersZone(time) {
  const format = new Intl.DateTimeFormat(locale, {
    day: "numeric", month: "short", year: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short",
  });
  time.title = time.textContent;
  time.textContent = format.format(new Date(time.dateTime));
}

function offerCopy(button) {
  const field = button.parentElement.querySelector("input");
  const label = button.textContent;
  field.addEventListener("focus", () => field.select());
  button.hidden = !navigator.clipboard; // Browsers withhold it from pages served over plain HTTP.
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(field.value);
    button.textContent = button.dataset.copy;
    setTimeout(() => (button.textContent = label), 2000);
  });
}

document.querySelectorAll("time[data-local]").forEach(showInReadersZone);
document.querySelectorAll("button[data-copy]").forEach(offerCopy);
