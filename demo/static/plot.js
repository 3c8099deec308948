let figure = null;
let pressed = false;
let listening = false;
let zoom = {}; // ranges set by hand, by axis; Plotly forgets them when the supplied range changes
let drawn = ""; // what is on the screen, as JSON

// Plotly is slow, so the rewrite is painted first, and a burst of changes is drawn once.
function draw() {
  if (view.ariaBusy) return;
  view.ariaBusy = "true";
  setTimeout(() => ((view.ariaBusy = null), drawNow()), 30);
}

function drawNow() {
  // A redraw between press and release would swallow the click.
  if (!figure || pressed || !view.clientWidth || !window.Plotly) return;
  const style = getComputedStyle(view);
  const layout = structuredClone(figure.layout);
  Object.assign(layout, {
    width: view.clientWidth,
    height: view.clientHeight,
    margin: { l: 46, r: 8, t: 22, b: 38 },
    font: { color: style.color, family: style.fontFamily, size: parseFloat(style.fontSize) },
    hoverlabel: { align: "left", font: { size: 14 } },
    hovermode: "closest",
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
  });
  if (layout.legend) layout.legend.font = { size: layout.font.size - 2 };
  for (const name in layout) {
    if (!/^[xy]axis/.test(name)) continue;
    layout[name].gridcolor = "rgba(139,147,161,0.2)";
    layout[name].automargin = true;
    layout[name].range = zoom[name]?.slice() ?? layout[name].range;
  }
  const cursor = document.querySelector("#replay input")?.value; // the replay's iteration
  if (cursor && element.closest("#trace")) {
    const line = { color: "rgba(213,94,0,0.7)", width: 2 };
    layout.shapes.push({ type: "line", yref: "paper", x0: cursor, x1: cursor, y0: 0, y1: 1, line });
  }
  const config = { displayModeBar: false, showSendToCloud: false, showTips: false, doubleClick: false };
  const wanted = JSON.stringify([figure.data, layout]);
  if (wanted === drawn) return;
  drawn = wanted;
  Plotly.react(view, structuredClone(figure.data), layout, config);
  if (!listening) {
    listening = true;
    view.on("plotly_relayout", (changes) => {
      for (const [name] of Object.keys(changes).map((key) => key.split("."))) {
        if (/^[xy]axis/.test(name)) zoom[name] = view.layout[name].range.slice();
      }
      drawn = "";
    });
    view.on("plotly_doubleclick", () => ((zoom = {}), setTimeout(draw, 100)));
    view.on("plotly_click", ({ points: [point] }) => {
      if (point.customdata !== undefined) trigger("select", { candidate: point.customdata });
      else document.dispatchEvent(new CustomEvent("mucoco-seek", { detail: point.x }));
    });
  }
}

onFrame((value) => {
  if (value.figure.scene !== figure?.scene) zoom = {};
  figure = value.figure;
  draw();
});
view.addEventListener("pointerdown", () => (pressed = true), true);
for (const name of ["pointerup", "pointercancel"]) {
  window.addEventListener(name, () => pressed && setTimeout(() => ((pressed = false), draw()), 50), true);
}
document.addEventListener("mucoco-step", () => element.closest("#trace") && draw());
new ResizeObserver(draw).observe(view);
new MutationObserver(draw).observe(document.body, { attributeFilter: ["class"] });
