// Conveniences for the admin, which works without them.

function suggestOwnZone(select) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ([...select.options].some((option) => option.value === zone)) select.value = zone;
}

function selectAllWith(toggle) {
  toggle.addEventListener("change", () => {
    for (const box of toggle.form.querySelectorAll(".action-select")) box.checked = toggle.checked;
  });
}

document.querySelectorAll("select[data-own-zone]").forEach(suggestOwnZone);
document.querySelectorAll("#action-toggle").forEach(selectAllWith);
