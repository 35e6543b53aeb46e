export async function fireSchedule(..._: unknown[]): Promise<void> {}
