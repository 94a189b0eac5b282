#include "client/replica/map/streamed_entities.h"

#include <utility>

namespace myriad {

using protocol::Handle;
using protocol::StreamedEntity;

protocol::EntityNews StreamedEntities::read_entities(BitReader& in, BitModel& bits) {
  ArithmeticDecoder decoder(in);
  protocol::EntityCodec<ArithmeticDecoder> codec(decoder, table_, model_, bits, player_);
  codec.precision();
  while (in.ok() && codec.entry()) {
  }
  codec.paces();
  codec.changes();
  codec.checksum();
  decoder.finish();
  if (codec.fault() != nullptr) in.fail(codec.fault());
  return codec.news();
}

bool StreamedEntities::read(BitReader& in, BitModel& bits) {
  table_.advance();
  protocol::EntityNews news;
  if (in.flag()) {
    news = read_entities(in, bits);
    details_.forget_states_of(news);
    if (in.flag()) {
      Decompressor details(in, bits);
      details_.read(details.plain(), table_, news);
      details.finish();
    }
  }
  for (const std::vector<Handle>* handles : {&news.entered, &news.restyled}) {
    for (const Handle handle : *handles) {
      protocol::for_each_name(table_[handle].attributes, [&](uint32_t number) {
        if (number >= details_.names().size()) in.fail("a packet uses a name before giving it");
      });
    }
  }
  deaths_ += table_.dying().size();
  move_pictures(news);
  return news.had_checksum;
}

int32_t StreamedEntities::fastest_for(const StreamedEntity& entity) const {
  const uint32_t kind = entity.attributes.kind;
  return kind < model_.kinds.size() ? model_.kinds[kind].pace * 8 / 5 : 0;
}

void StreamedEntities::move_pictures(const protocol::EntityNews& news) {
  pictures_.resize(table_.end());
  // Farther than any motion explains, it has been put somewhere else.
  const int32_t leap = 4 * model_.precision.tolerance() + 2 * predicted_.game().longest_step;
  for (Handle handle = 0; handle < table_.end(); ++handle) {
    Picture& picture = pictures_[handle];
    const Point gap = table_[handle].track.at - picture.at;
    picture.moved = gap != Point{} && table_.is_shown(handle);
    if (!picture.moved) continue;
    const int32_t fastest = fastest_for(table_[handle]);
    picture.at += fastest != 0 && within(gap, {}, leap) ? at_most(gap, fastest) : gap;
  }
  for (const Handle handle : news.entered) pictures_[handle] = {table_[handle].track.at};
}

bool StreamedEntities::is_drawn(Handle handle) const {
  const StreamedEntity& entity = table_[handle];
  if (entity.state != StreamedEntity::State::shown && entity.state != StreamedEntity::State::dying) return false;
  return entity.attributes.owner != player_ || predicted_.regions().directory().find(entity.id) == nullptr;
}

size_t StreamedEntities::size() const { return table_.shown(); }

void StreamedEntities::add_to(DrawList& list) const {
  std::vector<uint32_t> indices;  // In the list's names, by the stream's numbers.
  for (const std::string& name : details_.names()) indices.push_back(list.names.index_of(name));
  for (Handle handle = 0; handle < table_.end(); ++handle) {
    if (!is_drawn(handle)) continue;
    const StreamedEntity& entity = table_[handle];
    const uint32_t flags = EntityView::in_sight | flag_if(pictures_[handle].moved, EntityView::moved) |
                           flag_if(entity.striking, EntityView::striking) |
                           flag_if(entity.state == StreamedEntity::State::dying, EntityView::dying);
    const Id target =
        entity.target != protocol::no_handle && is_drawn(entity.target) ? table_[entity.target].id : Id::none;
    list.entities.push_back({entity.attributes, flags, entity.id, target, pictures_[handle].at});
    protocol::for_each_name(list.entities.back(), [&](uint32_t& index) { index = indices[index]; });
  }
}

void StreamedEntities::add_regions_to(std::vector<RegionKey>& keys) const {
  for (Handle handle = 0; handle < table_.end(); ++handle) {
    const RegionKey key = region_of(pictures_[handle].at);
    if (table_.is_shown(handle) && (keys.empty() || keys.back() != key)) keys.push_back(key);
  }
}

std::map<Id, Point> StreamedEntities::own_pictures() const {
  std::map<Id, Point> pictures;
  for (Handle handle = 0; handle < table_.end(); ++handle) {
    if (table_.is_shown(handle) && table_[handle].attributes.owner == player_)
      pictures[table_[handle].id] = pictures_[handle].at;
  }
  return pictures;
}

Value StreamedEntities::state_of(Handle handle) const {
  const StreamedEntity& shown = table_[handle];
  if (shown.attributes.owner == player_) return details_.state_of(handle);
  const auto make = predicted_.game().make;
  if (make == nullptr) return {};
  return make(predicted_.charter().settings, details_.names()[shown.attributes.kind], shown.track.at);
}

std::map<RegionKey, std::vector<EntityCopy>> StreamedEntities::copies(bool with_strangers) const {
  std::map<RegionKey, std::vector<EntityCopy>> regions;
  for (Handle handle = 0; handle < table_.end(); ++handle) {
    const StreamedEntity& shown = table_[handle];
    const Player owner = shown.attributes.owner;
    if (!table_.is_shown(handle) || (owner != player_ && !with_strangers) || !is_drawn(handle)) continue;
    const Value state = state_of(handle);
    if (!state) continue;
    EntityCopy entity = newborn(predicted_.game(), shown.id, {.body = state, .at = shown.track.at, .owner = owner});
    entity.head().idle = shown.attributes.idle != 0;
    regions[region_of(shown.track.at)].push_back(std::move(entity));
  }
  return regions;
}

}  // namespace myriad
