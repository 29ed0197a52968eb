// A hand whose piece is dropped. It is always shown where it would land.

class DroppingHand extends Hand {
  /** Each piece begins at the top. */
  take(offer, isToMove) {
    if (offer !== this.offer) this.cursor = [0, this.cursor?.[1] ?? (grid.columns - 1) >> 1];
    super.take(offer, isToMove);
  }

  /** The cursor's positions at which the piece can rest in the nearest column that has any, from the top. */
  get restingPlaces() {
    const places = this.held && this.cursor ? this.places(this.held.cells) : [];
    const [nearest] = places
      .map(([, column]) => column)
      .sort((a, b) => Math.abs(a - this.cursor[1]) - Math.abs(b - this.cursor[1]));
    return places.filter(([, column]) => column === nearest);
  }

  /** One that covers the cursor or lies below it. Under an overhang, any that covers it will do. */
  get landing() {
    const places = this.restingPlaces;
    const covers = (place) => includes(shifted(this.held.cells, place), this.cursor);
    if (places.length === 0) return undefined;
    const below = places.find(covers) ?? places.find(([row]) => row >= this.cursor[0]);
    return below ?? this.places(this.held.cells).find(covers) ?? places.at(-1);
  }

  get cells() {
    const { landing } = this;
    return landing ? shifted(this.held.cells, landing) : super.cells;
  }

  /** Only the places under an overhang need pointing out. */
  get dots() {
    const places = super.dots;
    return places.filter(([row, column]) => places.some(([above, other]) => other === column && above < row));
  }

  snapTo(cell) {
    this.cursor = cell;
  }

  /** A tap anywhere in the column will do. */
  isSameTap(cell) {
    return cell[1] === this.tapped?.[1];
  }

  /** Up rotates. Down goes to the next place in the column, and from the lowest back to the top. */
  step(down, across) {
    if (down < 0) return this.turn(rotated);
    const { restingPlaces: places, landing = this.cursor } = this;
    const below = places.find(([row]) => row > landing[0]) ?? places[0] ?? landing;
    const beside = this.places(this.held?.cells ?? [])
      .map(([, column]) => column)
      .filter((column) => (column - landing[1]) * across > 0);
    const column = beside.sort((a, b) => (a - b) * across)[0] ?? landing[1];
    this.cursor = down > 0 ? below : [0, column];
    this.reconsider();
  }
}
