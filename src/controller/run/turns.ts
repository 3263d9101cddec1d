let turn = 0;
let isCounting = false;

/** Called from a promise's callback, this gives a number that has changed before any timer or I/O calls back. */
export function currentTurn(): number {
  if (!isCounting) {
    isCounting = true;
    process.nextTick(() => {
      isCounting = false;
      turn += 1;
    });
  }
  return turn;
}
