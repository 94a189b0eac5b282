// myriad/client.h for C#. It needs only P/Invoke and unsafe code.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Myriad {

public enum State : uint { Connecting, Playing, Reconnecting, Ended }

[Flags]
public enum Marks : uint { InSight = 1, Moving = 2, Striking = 4, Idle = 8, Dying = 16, Veiled = 32 }

[StructLayout(LayoutKind.Sequential, Size = 128)]
public unsafe struct Entity {
  public ulong Id, Target;
  public double X, Y, Z;
  public float FacingW, FacingX, FacingY, FacingZ, Radius;
  public uint Owner, Kind, Activity;
  public Marks Flags;
  public int Health, MostHealth;
  public uint Variant, Progress, Banner;
  public fixed int Details[6];
}

[StructLayout(LayoutKind.Sequential)]
public unsafe struct Chunk {
  public int X, Y;
  public fixed byte Tiles[1024];
}

// It points into the session's memory, and lasts until the next frame is taken.
[StructLayout(LayoutKind.Sequential)]
public unsafe struct Frame {
  public State State;
  public uint Player;
  public ulong Tick, GroundRevision, MessagesDropped;
  public Entity* Entities;
  public Chunk* Chunks;
  byte** names;
  byte* trouble, status, settings;
  public uint EntityCount, ChunkCount, NameCount, TicksPerSecond;

  public string Name(uint number) => number < NameCount ? Session.Text(names[number]) : "";
  public string Trouble => Session.Text(trouble);
  public string Status => Session.Text(status);
  public string Settings => Session.Text(settings);
}

public sealed unsafe class Session : IDisposable {
  const string Library = "myriad-client";
  const uint Abi = 1;

  IntPtr handle;

  public Session(string url, string login = "", string authorityFile = "") {
    handle = myriad_session_open(Abi, Bytes(url), Bytes(login), Bytes(authorityFile));
    if (handle == IntPtr.Zero)
      throw new NotSupportedException($"The library has ABI {myriad_session_abi()}, and this binding has {Abi}.");
  }

  public uint Send(string request) => myriad_session_send(Open, Bytes(request));
  public string NextMessage() => Text(myriad_session_next_message(Open));
  public Frame TakeFrame() => *myriad_session_frame(Open);

  public void Dispose() {
    myriad_session_close(handle);
    handle = IntPtr.Zero;
  }

  IntPtr Open => handle != IntPtr.Zero ? handle : throw new ObjectDisposedException(nameof(Session));

  static byte[] Bytes(string text) => Encoding.UTF8.GetBytes(text + "\0");

  internal static string Text(byte* text) {
    if (text == null) return null;
    int length = 0;
    while (text[length] != 0) ++length;
    return Encoding.UTF8.GetString(text, length);
  }

  [DllImport(Library)] static extern uint myriad_session_abi();
  [DllImport(Library)] static extern IntPtr myriad_session_open(uint abi, byte[] url, byte[] login, byte[] authority);
  [DllImport(Library)] static extern void myriad_session_close(IntPtr session);
  [DllImport(Library)] static extern uint myriad_session_send(IntPtr session, byte[] request);
  [DllImport(Library)] static extern byte* myriad_session_next_message(IntPtr session);
  [DllImport(Library)] static extern Frame* myriad_session_frame(IntPtr session);
}

}
