// Sliders, a running total and live costs for the forecast form. The server does all the checking and scoring.

const PAUSE_MS = 200;

function percentageIn(field) {
  return Number(field.value.trim().replace(/%$/, "").replace(",", "."));
}

function enhance(group) {
  const fields = [...group.querySelectorAll("input[type=text]")];
  const sliders = [...group.querySelectorAll("input[type=range]")];
  const total = group.querySelector("output");
  const costs = group.querySelector(".costs");
  const floor = 100 * Number(group.dataset.floor);
  const ceiling = 100 - floor * Math.max(fields.length - 1, 1);
  const tidy = (number) => String(Number(number.toPrecision(12)));
  let timer, request;

  function showValues() {
    fields.forEach((field, index) => {
      const unset = field.value.trim() === "" || Number.isNaN(percentageIn(field));
      sliders[index].value = unset ? 0 : percentageIn(field);
      sliders[index].classList.toggle("unset", unset);
      sliders[index].style.setProperty("--share", sliders[index].value / 100);
    });
    if (total) {
      const sum = fields.reduce((sum, field) => sum + percentageIn(field), 0);
      total.value = Number.isNaN(sum) ? "–" : `${tidy(sum)}%`;
      total.classList.toggle("complete", tidy(sum) === "100");
      group.querySelector("[data-scale]").disabled = !(sum > 0);
    }
  }

  async function showCosts({ scale = false } = {}) {
    const query = new URLSearchParams(fields.map((field) => [field.name, field.value]));
    if (scale) query.set("scale", "1");
    request = new AbortController();
    try {
      const reply = await (await fetch(`${group.dataset.costs}?${query}`, { signal: request.signal })).json();
      costs.innerHTML = reply.html;
      if (scale) fields.forEach((field, index) => (field.value = reply.texts[index]));
      showValues();
    } catch (error) {
      if (error.name === "AbortError") return;
      costs.replaceChildren(); // Better no costs than those of an earlier forecast.
    }
    costs.classList.remove("stale");
  }

  function changed(options) {
    clearTimeout(timer);
    request?.abort();
    showValues();
    fields.forEach((field) => field.removeAttribute("aria-invalid"));
    costs.classList.add("stale");
    timer = setTimeout(showCosts, options?.scale ? 0 : PAUSE_MS, options);
  }

  fields.forEach((field, index) => {
    const slider = sliders[index];
    let beforeTouch;
    const type = (text) => {
      field.value = text;
      changed();
    };
    field.addEventListener("input", () => changed());
    slider.addEventListener("input", () => type(tidy(Math.min(Math.max(slider.value, floor), ceiling))));
    // A finger that lands on a slider moves it, even if it was only scrolling the page. That is no answer.
    slider.addEventListener("pointerdown", () => (beforeTouch = field.value));
    slider.addEventListener("pointercancel", () => type(beforeTouch));
  });
  group.querySelector("[data-scale]")?.addEventListener("click", () => changed({ scale: true }));
  // Going back restores what was typed, without an input event.
  addEventListener("pageshow", showValues);
  showValues();
}

function guardUnsavedAnswers(form) {
  let sending = false;
  form.addEventListener("submit", () => (sending = true));
  addEventListener("pageshow", () => (sending = false));
  addEventListener("beforeunload", (event) => {
    const fields = [...form.querySelectorAll("input[type=text], textarea")];
    if (!sending && fields.some((field) => field.value !== field.defaultValue)) event.preventDefault();
  });
}

// Signing in again in another tab replaces the token, and would turn this page's form away.
function sendCurrentToken(form) {
  form.addEventListener("submit", () => {
    const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/);
    if (token) form.elements.csrfmiddlewaretoken.value = token[1];
  });
}

document.querySelectorAll("[data-costs]").forEach(enhance);
document.querySelectorAll("form[data-guard]").forEach(sendCurrentToken);
document.querySelectorAll("form[data-guard]").forEach(guardUnsavedAnswers);
