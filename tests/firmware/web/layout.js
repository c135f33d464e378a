// Measures the screen that is on top, and lists what is clipped, overlapping, too small to tap or too faint.
() => {
  const SLACK = 1.5;
  const root = [...document.querySelectorAll("dialog[open]")].pop() ?? document.body;
  const faults = [];
  const name = (element) =>
    `<${element.localName}.${element.className}> "${element.textContent.slice(0, 30)}"`;
  const shown = (element) =>
    element.checkVisibility({ visibilityProperty: true }) && !element.closest("#toast");
  const ancestors = (element) =>
    element ? [element, ...ancestors(element === root ? null : element.parentElement)] : [];
  const scrolls = (element) => getComputedStyle(element).overflowY === "auto";

  const rgba = (colour) => [...colour.match(/[\d.]+/g).map(Number), 1].slice(0, 4);
  const over = ([r, g, b, a], under) => [r, g, b].map((value, i) => value * a + under[i] * (1 - a));
  const linear = (value) => (value <= 10.3 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4);
  const luminance = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b);

  // Every colour that may lie behind the element: each stop of each gradient counts.
  function backgrounds(element) {
    return ancestors(element).reduceRight(
      (behind, layer) => {
        const style = getComputedStyle(layer);
        const plain = behind.map((under) => over(rgba(style.backgroundColor), under));
        const stops = (style.backgroundImage.match(/rgba?\([^)]*\)/g) ?? []).map(rgba);
        const all = stops.length ? stops.flatMap((stop) => plain.map((under) => over(stop, under))) : plain;
        return [...new Map(all.map((colour) => [String(colour), colour])).values()];
      },
      [[0, 0, 0]],
    );
  }

  function checkContrast(element) {
    if (element.closest(":disabled")) return;
    const [r, g, b, a] = rgba(getComputedStyle(element).color);
    const opacity = ancestors(element).reduce((left, layer) => left * getComputedStyle(layer).opacity, a);
    for (const behind of backgrounds(element)) {
      const [dark, light] = [luminance(over([r, g, b, opacity], behind)), luminance(behind)].sort(
        (x, y) => x - y,
      );
      const ratio = (light + 0.05) / (dark + 0.05);
      if (ratio < 4.5) return faults.push(`contrast ${ratio.toFixed(1)}: ${name(element)}`);
    }
  }

  // Returns the part of the box that is in view. Only scrolling down may hide any of it.
  function checkClipping(element, box) {
    let { left, right, top, bottom } = box;
    const frames = ancestors(element).filter(
      (layer) =>
        getComputedStyle(layer).overflowX !== "visible" || layer.matches("button, .card, .seat, .felt"),
    );
    const viewport = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    for (const layer of [...frames, null]) {
      const frame = layer?.getBoundingClientRect() ?? viewport;
      const scrolled = layer && scrolls(layer);
      const sideways = left < frame.left - SLACK || right > frame.right + SLACK;
      const above = top < frame.top - (scrolled ? layer.scrollTop : 0) - SLACK;
      if (sideways || above || (!scrolled && bottom > frame.bottom + SLACK))
        faults.push(`clipped: ${name(element)}`);
      [top, bottom] = [Math.max(top, frame.top), Math.min(bottom, frame.bottom)];
      if (top >= bottom) return null;
    }
    return { element, left, right, top, bottom };
  }

  const boxes = [];
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const element = texts.currentNode.parentElement;
    if (!texts.currentNode.data.trim() || !shown(element)) continue;
    checkContrast(element);
    const range = new Range();
    range.selectNode(texts.currentNode);
    const em = parseFloat(getComputedStyle(element).fontSize);
    for (const line of range.getClientRects()) {
      // A line's box is taller than its letters.
      const middle = (line.top + line.bottom) / 2;
      boxes.push(checkClipping(element, new DOMRect(line.left, middle - 0.42 * em, line.width, 0.9 * em)));
    }
  }
  for (const element of root.querySelectorAll("button, input, a, img, .die")) {
    if (!shown(element)) continue;
    const box = element.getBoundingClientRect();
    const tappable = element.matches("button, input, a");
    if (tappable && Math.min(box.width, box.height) < 47.99) faults.push(`under 48 px: ${name(element)}`);
    // The rings on a photo lie over it on purpose.
    if (!element.parentElement.closest(".photo")) boxes.push(checkClipping(element, box));
  }

  const inView = boxes.filter(Boolean);
  inView.forEach((a, index) => {
    for (const b of inView.slice(index + 1)) {
      const nested = [
        [a, b],
        [b, a],
      ].some(([x, y]) => x.element.matches("button") && x.element.contains(y.element));
      const wide = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const tall = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (!nested && wide > SLACK && tall > SLACK)
        faults.push(`overlap: ${name(a.element)} and ${name(b.element)}`);
    }
  });
  return [...new Set(faults)];
};
