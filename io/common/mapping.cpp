#include <sluice/io/common/mapping.hpp>
#include <sluice/io/common/messages.hpp>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <mutex>

namespace sluice::io {

struct Mapping::Guard {
  /// Null while the guard is free.
  std::atomic<const char*> end = nullptr;
  std::atomic<const char*> begin = nullptr;
  std::atomic<bool> has_faulted = false;
  Guard* next = nullptr;
};

namespace {

using Guard = Mapping::Guard;

// The handler can take no lock, so guards are only ever added to this list, and are used again.
std::atomic<Guard*> guards = nullptr;
std::mutex guards_mutex;
int guards_in_use = 0;
struct sigaction outer_action;
const auto page_bytes = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));

/// Puts zeros in place of the rest of the mapping that holds `address`; false if none does.
bool patch(char* address) {
  for (Guard* guard = guards; guard != nullptr; guard = guard->next) {
    const char* end = guard->end;
    if (address >= end || address < guard->begin || end != guard->end) continue;
    guard->has_faulted = true;
    char* page = address - reinterpret_cast<std::uintptr_t>(address) % page_bytes;
    return mmap(page, end - page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) ==
           page;
  }
  return false;
}

void on_bus_error(int signal, siginfo_t* cause, void* /*context*/) {
  const bool is_fault = cause->si_code > 0;
  if (is_fault && patch(static_cast<char*>(cause->si_addr))) return;
  // It is the program's own. A fault repeats by itself once this returns.
  sigaction(signal, &outer_action, nullptr);
  if (!is_fault) raise(signal);
}

/// The signal is ours only while files are mapped: Python and MPI have handlers of their own.
Guard* begin_guarding(std::string_view bytes) {
  const std::scoped_lock lock(guards_mutex);
  Guard* guard = guards;
  while (guard != nullptr && guard->end != nullptr) guard = guard->next;
  if (guard == nullptr) guards = guard = new Guard{.next = guards};
  guard->has_faulted = false;
  guard->begin = bytes.begin();
  guard->end = bytes.end();
  if (guards_in_use++ == 0) {
    struct sigaction action{};
    action.sa_sigaction = on_bus_error;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGBUS, &action, &outer_action);
  }
  return guard;
}

void end_guarding(Guard& guard) {
  const std::scoped_lock lock(guards_mutex);
  guard.end = nullptr;
  if (--guards_in_use > 0) return;
  struct sigaction current{};
  sigaction(SIGBUS, nullptr, &current);
  if (current.sa_sigaction == on_bus_error) sigaction(SIGBUS, &outer_action, nullptr);
}

[[noreturn]] void fail_with_errno() {
  fail("{}", std::generic_category().message(errno));
}

struct stat status_of(int descriptor) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) fail_with_errno();
  return status;
}

std::int64_t modified_in(const struct stat& status) {
  return status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec;
}

std::string_view map_file(int descriptor, const struct stat& status) {
  if (S_ISDIR(status.st_mode)) fail("this is a folder, not a file");
  if (!S_ISREG(status.st_mode)) fail("this is a pipe or a device, not a file");
  if (status.st_size == 0) fail("the file is empty");
  const void* data = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (data == MAP_FAILED) fail_with_errno();
  return {static_cast<const char*>(data), static_cast<std::size_t>(status.st_size)};
}

}  // namespace

// Without O_NONBLOCK, opening a pipe would wait for its writer.
Mapping::Mapping(const std::filesystem::path& path)
    : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0) fail_with_errno();
  try {
    const struct stat status = status_of(descriptor_);
    modified_ = modified_in(status);
    bytes_ = map_file(descriptor_, status);
    guard_ = begin_guarding(bytes_);
  } catch (...) {
    close(descriptor_);
    throw;
  }
}

Mapping::~Mapping() {
  end_guarding(*guard_);
  munmap(const_cast<char*>(bytes_.data()), bytes_.size());
  close(descriptor_);
}

void Mapping::check_unchanged() const {
  const struct stat status = status_of(descriptor_);
  if (status.st_size != std::ssize(bytes_) || modified_in(status) != modified_) {
    fail("the file was {} while it was being read",
         status.st_size < std::ssize(bytes_) ? "shortened" : "changed");
  }
  if (guard_->has_faulted) fail("part of the file could not be read from its disk");
}

}  // namespace sluice::io
