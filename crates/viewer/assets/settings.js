// Who plays. A game's settings are the person's `seat`, the engine's `level`, and `isPaused`.
// The seat is a number as text, "all" or "none", or null for whichever is to move.

/** A level that most people can beat with care. */
const USUAL_LEVEL = 3;
const PERSON = "you";

const isWatching = () => entry?.settings.seat === "none";
const isMine = (seat) => [String(seat), "all"].includes(entry?.settings.seat);
const chosenLevel = () => (data.has_levels && Number(entry.settings.level)) || null;
const engineName = () => (data.has_levels ? `${data.engine}, level ${entry.settings.level}` : data.engine);
const nextPlayer = (seat) => (isMine(seat) ? PERSON : engineName());

/** A new game has the side and the level of the one in hand. */
function nextSettings() {
  const { seat = null, level = String(data.level ?? USUAL_LEVEL) } = entry?.settings ?? {};
  return { seat, level, isPaused: false };
}

/** The side and the level that a saved game's names tell. In anyone else's game, you are to move. */
function settingsOf(game) {
  const players = game.players.map(lastPlayer);
  const own = players.flatMap((name, seat) => (name === PERSON ? [String(seat)] : []));
  const isEngine = (name) => name === data.engine || name.startsWith(`${data.engine}, level `);
  const wasWatched = players.length > 0 && players.every(isEngine);
  const level = players.map((name) => name.match(/, level ([1-9]|full)$/)?.[1]).find(Boolean);
  return {
    seat: wasWatched ? "none" : own.length > 1 ? "all" : (own[0] ?? null),
    level: String(data.level ?? level ?? nextSettings().level),
    isPaused: wasWatched,
  };
}

function offerSettings() {
  const seats = data.sides.map(({ name }, seat) => new Option(`play ${name}`, seat));
  if (seats.length === 1) seats[0].text = "play";
  if (seats.length > 1) seats.push(new Option("play all sides", "all"));
  byId("seat").append(...seats, new Option("watch", "none"));
  const levels = Array.from({ length: 9 }, (_, index) => String(index + 1));
  byId("level").append(...[...levels, "full"].map((level) => new Option(level)));
  byId("level").onchange = () => chooseSettings({ level: byId("level").value });
  onChoice(byId("seat"), (seat) => chooseSettings({ seat, isPaused: false }));
}

/** Keys step through a closed menu one option at a time. That is no choice until Enter, or leaving it. */
function onChoice(menu, choose) {
  let isStepping = false;
  const confirm = () => {
    if (!menu.classList.contains("unconfirmed")) return;
    menu.classList.remove("unconfirmed");
    choose(menu.value);
  };
  menu.onkeydown = (event) => {
    isStepping = !["Enter", " ", "Tab"].includes(event.key) && !event.altKey;
    if (event.key !== "Enter" || !menu.classList.contains("unconfirmed")) return;
    event.preventDefault();
    confirm();
  };
  menu.onkeyup = menu.onpointerdown = () => (isStepping = false);
  menu.onblur = confirm;
  menu.onchange = () => {
    menu.classList.add("unconfirmed");
    if (isStepping) remark("Press Enter to choose that side.");
    else confirm();
  };
}

function drawSettings() {
  if (!byId("seat").classList.contains("unconfirmed")) byId("seat").value = entry.settings.seat;
  byId("level").value = entry.settings.level;
  byId("level").parentElement.hidden = !data.has_levels;
  byId("pause").ariaPressed = entry.settings.isPaused;
}
