#include <sluice/dataflow/pieces/feed.hpp>

#include <algorithm>
#include <ranges>

namespace sluice::detail {
namespace {

/// Arrays up to this size are reused from piece to piece, and so cost no page faults.
constexpr std::size_t ideal_bytes = std::size_t{112} << 20;

/// Cuts a span into `count` that are not empty, and as equal in bytes as they can be.
std::vector<Span> split(const Division& division, Span span, Id count) {
  count = std::min(count, span.size());
  const auto total = static_cast<double>(division.bytes(span));
  std::vector<Span> spans;
  for (Id piece = 1, begin = span.begin; piece <= count; ++piece, begin = spans.back().end) {
    const Id latest = span.end - (count - piece);
    const auto is_early = [&](Id end) {
      const std::size_t twice_to_middle =
          division.bytes({span.begin, end}) + division.bytes({span.begin, end + 1});
      return piece == count || twice_to_middle / 2.0 < total * piece / count;
    };
    const auto ends = std::views::iota(begin + 1, latest);
    const auto end = std::ranges::partition_point(ends, is_early);
    spans.push_back({begin, end == ends.end() ? latest : *end});
  }
  return spans;
}

/// Two pieces are in memory at a time, beside what is made of them.
std::size_t bytes_per_piece(const Division& division, std::size_t room, int ghost_layers) {
  const std::size_t unit =
      std::max<std::size_t>(division.bytes({0, division.units()}) / division.units(), 1);
  const std::size_t overlap = division.cut() == Cut::slabs ? (2 * ghost_layers + 1) * unit : 0;
  const std::size_t most = room / 6 - std::min(room / 6, overlap);
  return std::max(std::min(most, std::max(ideal_bytes, 8 * overlap)), unit);
}

}  // namespace

Feed::Feed(const Division& division, const Settings& settings)
    : division_(division), reads_ahead_(settings.reads_ahead) {
  const std::vector<Span> all = split(division, {0, division.units()}, settings.pieces);
  // Rounding up gives the leader a piece even if there are fewer than ranks.
  const auto first_of = [&](int rank) {
    return divide_rounding_up(std::ssize(all) * rank, settings.ranks);
  };
  for (Id piece = first_of(settings.rank); piece < first_of(settings.rank + 1); ++piece) {
    Id count = 1;
    if (settings.room) {
      count += static_cast<Id>(division.bytes(all[piece]) /
                               bytes_per_piece(division, *settings.room, settings.ghost_layers));
    }
    std::ranges::copy(split(division, all[piece], count), std::back_inserter(spans_));
  }
}

Span Feed::share() const {
  return spans_.empty() ? Span{} : Span{spans_.front().begin, spans_.back().end};
}

Piece Feed::take(std::size_t index, const Read& read) {
  Piece piece = ahead_.valid() ? ahead_.get() : read(spans_[index], false);
  if (reads_ahead_ && index + 1 < spans_.size()) {
    ahead_ = std::async(std::launch::async, read, spans_[index + 1], true);
  }
  return piece;
}

bool Feed::shrink(std::size_t index) {
  if (spans_[index].size() == 1) return false;
  const std::size_t large = division_.bytes(spans_[index]) / 4 * 3;
  std::vector<Span> spans(spans_.begin(), spans_.begin() + static_cast<Id>(index));
  for (const Span& span : std::span(spans_).subspan(index)) {
    std::ranges::copy(split(division_, span, division_.bytes(span) >= large ? 2 : 1),
                      std::back_inserter(spans));
  }
  spans_ = std::move(spans);
  return true;
}

}  // namespace sluice::detail
