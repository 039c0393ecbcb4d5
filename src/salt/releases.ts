/** The releases of Salt that are known, oldest first. */
export const RELEASES = ["3006", "3007", "3008"] as const;

export type Release = (typeof RELEASES)[number];
