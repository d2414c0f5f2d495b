/** What the Bot API answers in place of a result. */
export class ApiError extends Error {
  code: number;
  parameters?: object;

  constructor(code: number, description: string, parameters?: object) {
    super(description);
    this.code = code;
    this.parameters = parameters;
  }
}

/** A request that no correct bot makes. */
export class Violation extends ApiError {
  constructor(problem: string) {
    super(400, `Bad Request: ${problem}`);
  }
}
