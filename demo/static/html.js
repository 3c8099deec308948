// The server has escaped all user text in this markup.
onFrame((value) => {
  const scrolled = view.querySelector(".paragraph")?.scrollTop;
  view.innerHTML = value.html;
  if (scrolled) view.querySelector(".paragraph")?.scrollTo(0, scrolled);
});

// A streamed frame can replace a sentence between press and release, so the press chooses it.
function choose(event) {
  const sentence = event.target.closest("[data-sentence]")?.dataset.sentence;
  if (sentence) trigger("select", { sentence: Number(sentence) });
}
view.addEventListener("pointerdown", choose);
view.addEventListener("keydown", (event) => event.key === "Enter" && choose(event));
