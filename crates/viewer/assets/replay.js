// A record, opened at its turning point if it has one, or else at its end.

/** This page has no engine, so it hands the game over to one that has. */
byId("branch").onclick = () => {
  const name = `${data.game}-${viewer.openIndex}.jsonl`;
  download(withLines(data.record, cutAt(data.record, viewer.openIndex), linesOf(data.record)), name);
  remark(`Saved the game up to here. To play on, run\n${data.program} play ${data.game} ${name}`);
};
bindKeys({
  ArrowLeft: () => viewer.step(viewer.index - 1),
  ArrowRight: () => viewer.step(viewer.index + 1),
});
[viewer.frames, viewer.players] = [data.frames, data.record.players];
viewer.setRules(data.rules);
viewer.setReview(data.review);
viewer.show(viewer.review?.turningIndex ?? Infinity);
