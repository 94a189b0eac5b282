#include "store/faulty_disk.h"

#include <algorithm>
#include <cstring>
#include <deque>

#include "myriad/fixed/hash.h"

namespace myriad {

void FaultyDisk::Change::apply_to(std::string& contents) const {
  if (!bytes) return contents.resize(offset);
  contents.resize(std::max(contents.size(), offset + bytes->size()));
  contents.replace(offset, bytes->size(), *bytes);
}

struct FaultyDisk::Handle : sqlite3_file {
  FaultyDisk* disk;
  std::shared_ptr<File> file;
  std::deque<std::vector<uint64_t>> shared_memory;

  static Handle& of(sqlite3_file* opened) { return *static_cast<Handle*>(opened); }
  static FaultyDisk& of(sqlite3_vfs* vfs) { return *static_cast<FaultyDisk*>(vfs->pAppData); }

  void change(const Change& made) const {
    made.apply_to(file->current);
    file->unsynced.push_back(made);
  }

  static int read(sqlite3_file* opened, void* out, int count, sqlite3_int64 offset) {
    if (of(opened).disk->next_fails()) return SQLITE_IOERR_READ;
    const std::string& contents = of(opened).file->current;
    std::memset(out, 0, count);
    const size_t copied = contents.copy(static_cast<char*>(out), count, std::min<size_t>(offset, contents.size()));
    return copied == static_cast<size_t>(count) ? SQLITE_OK : SQLITE_IOERR_SHORT_READ;
  }

  static int write(sqlite3_file* opened, const void* bytes, int count, sqlite3_int64 offset) {
    const Handle& handle = of(opened);
    if (handle.disk->full) return SQLITE_FULL;
    const bool fails = handle.disk->next_fails();
    handle.change(
        {static_cast<size_t>(offset), std::string(static_cast<const char*>(bytes), fails ? count / 2 : count)});
    return fails ? SQLITE_IOERR_WRITE : SQLITE_OK;
  }

  static int truncate(sqlite3_file* opened, sqlite3_int64 size) {
    if (of(opened).disk->next_fails()) return SQLITE_IOERR_TRUNCATE;
    of(opened).change({static_cast<size_t>(size), std::nullopt});
    return SQLITE_OK;
  }

  static int sync(sqlite3_file* opened, int /*flags*/) {
    if (of(opened).disk->next_fails()) return SQLITE_IOERR_FSYNC;
    if (of(opened).disk->ignores_syncs) return SQLITE_OK;
    File& synced = *of(opened).file;
    for (const Change& made : synced.unsynced) made.apply_to(synced.synced);
    synced.unsynced.clear();
    return SQLITE_OK;
  }

  static int map(sqlite3_file* opened, int region, int size, int /*extend*/, void volatile** out) {
    auto& regions = of(opened).shared_memory;
    while (regions.size() <= static_cast<size_t>(region)) regions.emplace_back(size / sizeof(uint64_t));
    *out = regions[region].data();
    return SQLITE_OK;
  }

  static const sqlite3_io_methods& methods() {
    static const sqlite3_io_methods table = {
        .iVersion = 2,
        .xClose = [](sqlite3_file* opened) { return std::destroy_at(&of(opened)), SQLITE_OK; },
        .xRead = read,
        .xWrite = write,
        .xTruncate = truncate,
        .xSync = sync,
        .xFileSize =
            [](sqlite3_file* opened, sqlite3_int64* size) {
              *size = static_cast<sqlite3_int64>(of(opened).file->current.size());
              return SQLITE_OK;
            },
        .xLock = [](sqlite3_file*, int) { return SQLITE_OK; },
        .xUnlock = [](sqlite3_file*, int) { return SQLITE_OK; },
        .xCheckReservedLock = [](sqlite3_file*, int* held) { return *held = 0; },
        .xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; },
        .xSectorSize = [](sqlite3_file*) { return 4096; },
        .xDeviceCharacteristics = [](sqlite3_file*) { return SQLITE_IOCAP_POWERSAFE_OVERWRITE; },
        .xShmMap = map,
        .xShmLock = [](sqlite3_file*, int, int, int) { return SQLITE_OK; },
        .xShmBarrier = [](sqlite3_file*) {},
        .xShmUnmap = [](sqlite3_file* opened, int) { return of(opened).shared_memory.clear(), SQLITE_OK; }};
    return table;
  }

  static int open(sqlite3_vfs* vfs, const char* name, sqlite3_file* opened, int flags, int* granted) {
    opened->pMethods = nullptr;
    if (of(vfs).next_fails()) return SQLITE_CANTOPEN;
    auto fresh = std::make_shared<File>();
    new (opened)
        Handle{{&methods()}, &of(vfs), name == nullptr ? fresh : of(vfs).files_.emplace(name, fresh).first->second};
    if (granted != nullptr) *granted = flags;
    return SQLITE_OK;
  }
};

FaultyDisk::FaultyDisk() : vfs_(*sqlite3_vfs_find(nullptr)), real_(sqlite3_vfs_find(nullptr)) {
  vfs_.zName = "faulty";
  vfs_.pAppData = this;
  vfs_.szOsFile = sizeof(Handle);
  vfs_.xOpen = Handle::open;
  vfs_.xDelete = [](sqlite3_vfs* vfs, const char* name, int /*sync*/) {
    if (Handle::of(vfs).next_fails()) return SQLITE_IOERR_DELETE;
    Handle::of(vfs).files_.erase(name);
    return SQLITE_OK;
  };
  vfs_.xAccess = [](sqlite3_vfs* vfs, const char* name, int /*flags*/, int* there) {
    const auto found = Handle::of(vfs).files_.find(name);
    *there = found != Handle::of(vfs).files_.end() && !found->second->current.empty() ? 1 : 0;
    return SQLITE_OK;
  };
  sqlite3_vfs_register(&vfs_, 1);
}

FaultyDisk::~FaultyDisk() {
  sqlite3_vfs_unregister(&vfs_);
  sqlite3_vfs_register(real_, 1);
}

FaultyDisk::Image FaultyDisk::image() const {
  Image copy;
  for (const auto& [name, file] : files_) copy.emplace(name, *file);
  return copy;
}

void FaultyDisk::go_back_to(const Image& image) {
  files_.clear();
  for (const auto& [name, file] : image) files_.emplace(name, std::make_shared<File>(file));
}

void FaultyDisk::cut_power(Unsynced unsynced, uint64_t seed) {
  for (const auto& [name, file] : files_) {
    for (Change& change : file->unsynced) {
      const uint64_t fate = scramble(++seed) % 4;
      if (unsynced == Unsynced::lost || (unsynced == Unsynced::mixed && fate == 0)) continue;
      if (unsynced == Unsynced::mixed && fate == 1 && change.bytes) change.bytes->resize(change.bytes->size() / 3);
      change.apply_to(file->synced);
    }
    file->unsynced.clear();
    file->current = file->synced;
  }
  failures_ = 0;
}

}  // namespace myriad
