"""The Gradio page. It only shows what `mucoco_core` computes."""
