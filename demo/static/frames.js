// Runs before each view's script, with Gradio's `element`, `props`, `watch` and `trigger` in scope.
const view = element.querySelector(".view");

// Calls `draw` with each new value. A slider's answer can overtake a streamed frame, so frames are
// numbered and an older one is dropped.
function onFrame(draw) {
  let newest = -1;
  const receive = () => {
    const value = props.value && JSON.parse(props.value);
    if (!value || value.frame <= newest) return;
    newest = value.frame;
    draw(value);
  };
  watch("value", receive);
  receive();
}
