const $ = (selector) => document.querySelector(selector);
const show = (text) => {
  $("output").textContent = text;
};

$("#name").onkeydown = (event) => event.key === "Enter" && show(`trusted: ${event.isTrusted}`);
$("h1").onmouseenter = () => show("hovered");
$("#attach").onclick = () => $("[type=file]").click();
$("[type=file]").onchange = async ({ target }) => show(await target.files[0].text());
$("#ask").onclick = () => show(prompt("New name?") ?? "dismissed");
$("#break").onclick = function breakThings() {
  console.warn("About to break");
  fetch("/gone");
  throw new RangeError("Broken");
};
$("#login").onclick = async () => {
  await fetch("/login.txt", { headers: { Authorization: "Bearer bearer-secret-1" } });
  await fetch("/track?token=address-secret-1");
  console.log("cookies", document.cookie);
  show("logged in");
};
