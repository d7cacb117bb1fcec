// Says so when the page is opened long after it was made.

const aged = document.getElementById("aged");
if (aged) aged.hidden = Date.now() / DAY_MS < dayOf(aged.dataset.after) + 1;
