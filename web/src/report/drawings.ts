import { lazy } from "../ui/lazy";

export const Chart = lazy(async () => (await import("./chart")).Chart);
export const WorldMap = lazy(async () => (await import("./world-map")).WorldMap);
