// The server has escaped all user text in this markup.
onFrame((value) => (view.innerHTML = value.html));
