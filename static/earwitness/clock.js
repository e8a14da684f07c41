// For pages that begin or end a visit: tell the server the device's time zone, and show times in it.
for (const field of document.getElementsByName("utc_offset")) field.value = -new Date().getTimezoneOffset();

const style = { weekday: "long", day: "numeric", month: "long", hour: "numeric", minute: "2-digit", timeZoneName: "short" };
for (const time of document.querySelectorAll("time")) {
  time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, style);
}
