// Makes the link in a reminder a single click for a person, while a scanner that only fetches it changes nothing.
document.querySelector("form[data-send-at-once]")?.submit();
