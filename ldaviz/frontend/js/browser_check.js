// Runs before any other script, in syntax that the oldest browser can parse.

(function () {
  // The newest features that the front end requires: Safari 17.5, Chrome 123 and Firefox 125.
  var isSupported =
    window.CSS && CSS.supports("color", "light-dark(red, red)") && CSS.supports("selector(:has(:popover-open))");
  if (!isSupported) {
    if (window.stop) window.stop();
    document.documentElement.innerHTML =
      '<meta name="viewport" content="width=device-width"><title>ldaviz</title>' +
      '<p style="margin: 2em; font: 1.3em sans-serif">This browser is too old for ldaviz, which needs ' +
      "Safari or iOS 17.5, Chrome or Edge 123, Firefox 125, or any later version.</p>";
    return;
  }

  // Streamlit calls Iterator.prototype.toArray, which requires Safari 18.4 or Firefox 131.
  var iteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf([].keys()));
  if (!iteratorPrototype.toArray) {
    iteratorPrototype.toArray = function () {
      return Array.from(this);
    };
  }
})();
