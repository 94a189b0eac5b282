// How much the server is writing to this socket, WebSocket framing included.

const windowMs = 5000;

/** A server's frames are unmasked, and ours sends each message as one. */
export function framedSize(payloadBytes: number): number {
  return payloadBytes + (payloadBytes < 126 ? 2 : payloadBytes < 65536 ? 4 : 10);
}

export class TrafficMeter {
  private readonly recent: { at: number; bytes: number }[] = [];

  constructor(private readonly startedAt: number) {}

  count(payloadBytes: number, now: number): void {
    this.recent.push({ at: now, bytes: framedSize(payloadBytes) });
    while (this.recent[0].at <= now - windowMs) this.recent.shift();
  }

  /** Over the last five seconds. */
  bytesPerSecond(now: number): number {
    const bytes = this.recent.reduce((sum, frame) => (frame.at > now - windowMs ? sum + frame.bytes : sum), 0);
    return (bytes * 1000) / Math.min(Math.max(now - this.startedAt, 1000), windowMs);
  }
}
