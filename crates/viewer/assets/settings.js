// Who plays, and the browser's memory of the game.

/** A level that most people can beat with care. */
const USUAL_LEVEL = 3;
const PERSON = "you";

const isPressed = (id) => byId(id).ariaPressed === "true";
const isWatching = () => byId("seat").value === "none";
const isMine = (seat) => [String(seat), "all"].includes(byId("seat").value);
const chosenLevel = () => (data.has_levels && Number(byId("level").value)) || null;

function offerSettings() {
  const seats = data.playable ? data.sides.map(({ name }, seat) => new Option(`play ${name}`, seat)) : [];
  if (seats.length === 1) seats[0].text = "play";
  if (seats.length > 1) seats.push(new Option("play all sides", "all"));
  byId("seat").append(...seats, new Option("watch", "none"));
  const levels = Array.from({ length: 9 }, (_, index) => String(index + 1));
  byId("level").append(...[...levels, "full"].map((level) => new Option(level)));
  byId("level").value = data.level ?? USUAL_LEVEL;
  byId("level").parentElement.hidden = !data.has_levels;
}

/** Who has each seat under the present settings. */
function playerNames() {
  const engine = data.has_levels ? `${data.engine}, level ${byId("level").value}` : data.engine;
  return data.sides.map((_, seat) => (isMine(seat) ? PERSON : engine));
}

/** Takes the side and the level from a saved game's names. In anyone else's game, you have `next`. */
function adoptSettings(players, next) {
  const own = players.flatMap((name, seat) => (name === PERSON ? [seat] : []));
  const isEngine = (name) => name === data.engine || name.startsWith(`${data.engine}, level `);
  const wasWatched = players.length > 0 && players.every(isEngine);
  byId("seat").value = wasWatched || !data.playable ? "none" : own.length > 1 ? "all" : (own[0] ?? next);
  byId("pause").ariaPressed = wasWatched;
  const level = players.map((name) => name.match(/, level ([1-9]|full)$/)?.[1]).find(Boolean);
  byId("level").value = data.level ?? level ?? byId("level").value;
}

function currentSettings() {
  return { seat: byId("seat").value, level: byId("level").value, isPaused: isPressed("pause") };
}

function restoreSettings({ seat, level, isPaused }) {
  [byId("seat").value, byId("level").value, byId("pause").ariaPressed] = [seat, level, isPaused];
}

/** The game in hand and the one before it. A server that began with another has its own. */
const memory = {
  key: JSON.stringify([data.opening, data.is_dealt, data.engine, data.level]),
  current: null,
  previous: null,

  load() {
    try {
      [this.current, this.previous] = JSON.parse(localStorage.getItem(this.key)) ?? [null, null];
    } catch {
      // A browser may refuse to store anything. The game then lasts as long as the page.
    }
  },

  store() {
    try {
      localStorage.setItem(this.key, JSON.stringify([this.current, this.previous]));
    } catch {
      // As above.
    }
  },
};
