#include "analytics/capture/countries.hpp"

#include <fcntl.h>
#include <maxminddb.h>
#include <netinet/in.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <system_error>
#include <vector>

#include "base/log.hpp"
#include "base/resources.hpp"

namespace curto {
namespace {

namespace fs = std::filesystem;

template <typename T>
T checked(T result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(checked(number)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

void copy_file(const fs::path& path, const Descriptor& to) {
  const Descriptor from(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  while (checked(sendfile(to.get(), from.get(), nullptr, 1U << 30U)) > 0) continue;
}

void copy_built_in_file(const Descriptor& to) {
  const std::string_view bytes = resource("click-data/dbip-country.mmdb");
  for (std::string_view rest = bytes; !rest.empty();) {
    rest.remove_prefix(checked(write(to.get(), rest.data(), rest.size())));
  }
  // That paged in 8 MB of the binary, which will not be read again.
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  void* start = const_cast<char*>(bytes.data());
  std::size_t size = bytes.size();
  if (std::align(page, page, start, size) != nullptr) madvise(start, size / page * page, MADV_DONTNEED);
}

}  // namespace

// The library maps its file, and one that was cut short in place would then crash the process. So it gets a copy.
class Countries::File {
 public:
  explicit File(const fs::path& path) {
    const Descriptor copy(memfd_create("countries", MFD_CLOEXEC));
    path.empty() ? copy_built_in_file(copy) : copy_file(path, copy);
    const int status = MMDB_open(fmt::format("/proc/self/fd/{}", copy.get()).c_str(), MMDB_MODE_MMAP, &mmdb_);
    if (status != MMDB_SUCCESS) throw std::runtime_error(MMDB_strerror(status));
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { MMDB_close(&mmdb_); }

  CountryCode find(const IpAddress& address) {
    if (!address.is_v4()) {
      sockaddr_in6 socket{.sin6_family = AF_INET6};
      std::memcpy(&socket.sin6_addr, address.bytes.data(), address.bytes.size());
      return look_up(reinterpret_cast<const sockaddr*>(&socket)).country;
    }
    const auto half = [&](std::size_t at) { return std::uint32_t{address.bytes[at]} << 8U | address.bytes[at + 1]; };
    Block& block = blocks_[half(12)];
    if (block.ranges == 0) block = read_block(half(12));
    if (block.ranges == 1) return block.country;
    const auto ranges = std::span(ranges_).subspan(block.first, block.ranges);
    return std::ranges::lower_bound(ranges, half(14), {}, &Range::last)->country;
  }

 private:
  // A walk down the file's tree misses the processor's cache at every other step, and costs more than all the rest of
  // a click. So each /16 of IPv4 is flattened, when it is first asked for, into the ranges that share a country.
  struct Range {
    std::uint16_t last;
    CountryCode country;
  };
  struct Block {
    std::uint32_t first = 0;
    std::uint16_t ranges = 0;
    CountryCode country;
  };
  struct Network {
    CountryCode country;
    unsigned host_bits = 0;
  };

  Block read_block(std::uint32_t prefix) {
    const std::size_t first = ranges_.size();
    for (std::uint32_t host = 0; host <= 0xFFFF;) {
      const sockaddr_in socket{.sin_family = AF_INET, .sin_addr = {htonl(prefix << 16U | host)}};
      const Network network = look_up(reinterpret_cast<const sockaddr*>(&socket));
      const auto last = static_cast<std::uint16_t>(host | ((1U << std::min(network.host_bits, 16U)) - 1));
      if (ranges_.size() > first && ranges_.back().country == network.country) ranges_.pop_back();
      ranges_.push_back({last, network.country});
      host = last + 1U;
    }
    return {static_cast<std::uint32_t>(first), static_cast<std::uint16_t>(ranges_.size() - first),
            ranges_.back().country};
  }

  Network look_up(const sockaddr* socket) const {
    int status = MMDB_SUCCESS;
    MMDB_lookup_result_s result = MMDB_lookup_sockaddr(&mmdb_, socket, &status);
    if (status != MMDB_SUCCESS) return {.host_bits = mmdb_.depth};
    Network network{.host_bits = static_cast<unsigned>(mmdb_.depth - result.netmask)};
    if (!result.found_entry) return network;
    // DB-IP's free file has the first layout, and MaxMind's files have the second.
    for (const auto& path : {std::array<const char*, 3>{"country_code"}, {"country", "iso_code"}}) {
      MMDB_entry_data_s value{};
      if (MMDB_aget_value(&result.entry, &value, path.data()) == MMDB_SUCCESS && value.has_data &&
          value.type == MMDB_DATA_TYPE_UTF8_STRING) {
        network.country = CountryCode({value.utf8_string, value.data_size});
        break;
      }
    }
    return network;
  }

  MMDB_s mmdb_{};
  std::vector<Block> blocks_ = std::vector<Block>(1U << 16U);
  std::vector<Range> ranges_;
};

Countries::Countries(fs::path file) : path_(std::move(file)) {}
Countries::~Countries() = default;

void Countries::refresh() {
  std::error_code missing;
  const Stamp stamp =
      path_.empty() ? Stamp{} : Stamp{fs::last_write_time(path_, missing), fs::file_size(path_, missing)};
  if (tried_ == stamp) return;
  tried_ = stamp;
  try {
    file_ = std::make_unique<File>(path_);
  } catch (const std::runtime_error& failure) {
    log::warning("Cannot read the country file {}: {}. {}", path_.string(), failure.what(),
                 file_ ? "The one read before stays in use." : "Clicks are counted without a country.");
  }
}

CountryCode Countries::find(const IpAddress& address) { return file_ ? file_->find(address) : CountryCode{}; }

}  // namespace curto
