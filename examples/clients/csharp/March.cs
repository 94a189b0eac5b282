// Joins as a guest, marches a worker three tiles south at 60 frames a second, and prints what is around it.
using System;
using System.Threading;
using Myriad;

static unsafe class March {
  static int Main(string[] arguments) {
    using (var session = new Session(arguments[0])) {
      Entity? start = null;
      string trouble = "";
      for (int frames = 1;; ++frames) {
        Thread.Sleep(16);
        Frame frame = session.TakeFrame();
        if (frame.Trouble != trouble) Console.Error.WriteLine(trouble = frame.Trouble);
        if (frame.State == State.Ended) return 1;
        for (string message; (message = session.NextMessage()) != null;) {
          if (message.Contains("\"reply_to\"")) Console.WriteLine(message);
        }
        if (!(FindWorker(frame, start?.Id) is Entity worker)) continue;
        if (start == null) {
          start = worker;
          string to = $"[{(long)(worker.X * 1000)},{(long)(worker.Y * 1000) + 3000}]";
          session.Send($"{{\"type\":\"move\",\"units\":[\"{worker.Id}\"],\"to\":{to}}}");
        } else if (worker.Y > start.Value.Y + 2) {
          Draw(frame, (int)worker.X - 16, (int)worker.Y - 8);
          Console.WriteLine($"The worker marched, with {worker.Health} of {worker.MostHealth} health, by frame {frames}.");
          return 0;
        }
      }
    }
  }

  static Entity? FindWorker(Frame frame, ulong? id) {
    for (int nth = 0; nth < frame.EntityCount; ++nth) {
      Entity entity = frame.Entities[nth];
      if (entity.Owner == frame.Player && frame.Name(entity.Kind) == "worker" && entity.Id == (id ?? entity.Id))
        return entity;
    }
    return null;
  }

  static void Draw(Frame frame, int left, int top) {
    const int Width = 32, Height = 14;
    char[] picture = new string(' ', Width * Height).ToCharArray();
    Action<int, int, char> put = (x, y, letter) => {
      if (x >= left && x < left + Width && y >= top && y < top + Height) picture[(y - top) * Width + x - left] = letter;
    };
    for (Chunk* chunk = frame.Chunks; chunk < frame.Chunks + frame.ChunkCount; ++chunk) {
      for (int tile = 0; tile < 1024; ++tile)
        put(chunk->X * 32 + tile % 32, chunk->Y * 32 + tile / 32, (chunk->Tiles[tile] & 15) < 8 ? '.' : '#');
    }
    for (Entity* entity = frame.Entities; entity < frame.Entities + frame.EntityCount; ++entity) {
      if (entity->Flags.HasFlag(Marks.InSight)) put((int)entity->X, (int)entity->Y, (frame.Name(entity->Kind) + "?")[0]);
    }
    for (int row = 0; row < Height; ++row) Console.WriteLine(new string(picture, row * Width, Width));
  }
}
