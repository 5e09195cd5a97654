import { t } from "../text";

/** A call that failed, in words. The status is 0 where the server gave no answer. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly status = 0,
    readonly field?: string,
  ) {
    super(message);
  }
}

export function toProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  reportError(error);
  return new Problem(t.unexpectedError);
}

/** For `catch`: makes one status an absent value, and throws anything else on. */
export function absentOn(status: number) {
  return (error: unknown): undefined => {
    if (!(error instanceof Problem && error.status === status)) throw error;
  };
}
