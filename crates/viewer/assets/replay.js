// A finished record, opened at its last position.

bindKeys({
  ArrowLeft: () => viewer.show(viewer.index - 1),
  ArrowRight: () => viewer.show(viewer.index + 1),
});
byId("remark").textContent = data.reason ?? "";
viewer.frames = data.frames;
viewer.show(Infinity);
