export const PORTS = { echo: 7000, flood: 7001, counts: 7002, closed: 7003 };

/** What the peer answers on `PORTS.counts`. */
export interface Counts {
  /** Connections to the echo and flood ports. */
  open: number;
  /** Bytes that the flood port has got rid of. */
  flooded: number;
}
