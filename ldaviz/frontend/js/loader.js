// The code of the Streamlit components (server/streamlit_script.py). Streamlit sends it inline, so it
// runs even where the app's own routes are unreachable, and can report that.

export default function (component) {
  const { name, entry } = component.data;
  if ((window.ldavizEntry ??= entry) !== entry) return location.reload(); // the server was upgraded
  const url = new URL(entry, location.href);
  import(url).then((controller) => controller.mount(component)).catch((error) => {
    console.error(error);
    if (name !== "head") return;
    const textContent =
      `ldaviz could not load its scripts and styles from ${new URL("..", url).pathname}. Reload the page. ` +
      "If this persists, a proxy or a content blocker does not pass that path on.";
    component.parentElement.replaceChildren(Object.assign(document.createElement("p"), { textContent, role: "alert" }));
  });
}
