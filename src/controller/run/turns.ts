let turn = 0;
let isCounting = false;

/** A number that has changed by the time that any timer or I/O which is started now calls back. */
export function currentTurn(): number {
  if (!isCounting) {
    isCounting = true;
    setImmediate(() => {
      isCounting = false;
      turn += 1;
    });
  }
  return turn;
}
