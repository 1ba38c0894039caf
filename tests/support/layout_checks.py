"""Scripts that render a frame in a browser and measure its text."""

from ldaviz.server.static_files import STATIC_PATH

# Rendering a frame directly is much faster than opening its link.
RENDER_FRAME = f"""async (frame) => {{
  (await import('/{STATIC_PATH}/js/dom_patch.js')).renderFrame(frame);
}}"""

# Returns the first `errors`, the text with the `smallest` font, and the first board's `bottom`.
# Plotly lays out its own figures, so they are not measured.
MEASURE_LAYOUT = """() => {
  const errors = [], fragments = [];
  const exempt = '.tools, [data-plotly], math, svg :is(.selection, .mark, .corner-count)';
  for (const panel of document.querySelectorAll('.panel')) {
    const slot = panel.querySelector('[data-slot]').dataset.slot;
    const panelRight = panel.getBoundingClientRect().right;
    const walker = document.createTreeWalker(panel, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode, parent = node.parentElement, text = node.data.trim();
      if (!text || !parent.checkVisibility() || parent.closest(exempt)) continue;
      const range = document.createRange();
      range.selectNodeContents(node);
      const matrix = parent.getScreenCTM?.();
      const scale = matrix ? Math.hypot(matrix.a, matrix.b) : 1;
      const fontSize = parseFloat(getComputedStyle(parent).fontSize) * scale;
      const isSubscript = Boolean(parent.closest('sub, sup, tspan[dy], tspan[baseline-shift]'));
      const scrollingTable = parent.closest('.weight-table table');
      const container = scrollingTable ?? parent.closest('svg, .proportion-bar i') ?? panel;
      const bounds = container.getBoundingClientRect();
      const maxRight = scrollingTable ? bounds.right : Math.min(bounds.right, panelRight);
      const ellipsisRight = [parent, parent.parentElement]
        .find((element) => getComputedStyle(element).textOverflow === 'ellipsis')
        ?.getBoundingClientRect().right ?? Infinity;
      for (const rect of range.getClientRects()) {
        // A line box is taller than its glyphs.
        const [dx, dy] = matrix?.b ? [rect.width / 5, 1] : [1, rect.height / 5];
        const [left, right] = [rect.left + dx, Math.min(rect.right - dx, ellipsisRight)];
        const [top, bottom] = [rect.top + dy, rect.bottom - dy];
        const overflowX = Math.max(bounds.left - left, right - maxRight);
        if (Math.max(overflowX, bounds.top - top, bottom - bounds.bottom) > 1)
          errors.push(`${slot}: “${text}” is clipped`);
        fragments.push({left, right, top, bottom, text, fontSize, isSubscript, slot, node});
      }
    }
  }
  fragments.sort((a, b) => a.top - b.top);
  fragments.forEach((a, index) => {
    for (const b of fragments.slice(index + 1)) {
      if (b.top >= a.bottom) break;
      // WebKit gives overlapping rectangles for the font runs of one node.
      if (a.node !== b.node && a.left < b.right && b.left < a.right)
        errors.push(`${a.slot}: “${a.text}” overlaps “${b.text}”`);
    }
  });
  const main = document.querySelector('[data-testid=stMain]');
  if (main.scrollWidth > main.clientWidth) errors.push('the page is too wide');
  for (const item of document.querySelectorAll('nav > *'))
    if (item.getBoundingClientRect().right > innerWidth) errors.push('the navigation is too wide');
  const {text, fontSize, slot} = fragments.filter((fragment) => !fragment.isSubscript)
    .reduce((a, b) => (a.fontSize < b.fontSize ? a : b), {fontSize: Infinity});
  const bottom = document.querySelector('.board > *')?.getBoundingClientRect().bottom;
  return {errors: errors.slice(0, 3), smallest: {text, fontSize, slot}, bottom};
}"""
