#include "sim/tick/tracer.h"

namespace myriad {
namespace {

void add_ids_in(const Type& type, const void* value, std::vector<Id>& ids) {
  if (type.form == Form::id) ids.push_back(*static_cast<const Id*>(value));
  for (const Field& field : type.fields) add_ids_in(field.type, field.in(value), ids);
  for (size_t nth = 0; type.form == Form::list && nth < type.count(value); ++nth)
    add_ids_in(*type.element, type.item(value, nth), ids);
}

}  // namespace

Tracer::Link Tracer::standing_order_of(Id id) const {
  const auto found = standing_.find({id, Id::none});
  return found == standing_.end() ? nullptr : found->second;
}

Tracer::Link Tracer::link_to(const Value* body) const {
  const auto found = body == nullptr ? in_flight_.end() : in_flight_.find(body->data());
  return found == in_flight_.end() ? nullptr : found->second;
}

Tracer::Link Tracer::default_cause(Id sender, Id recipient) const {
  if (sender == Id::none) return nullptr;
  const auto order = standing_.find(is_service(sender) ? std::pair(recipient, sender) : std::pair(sender, Id::none));
  const bool own_affair = recipient == sender && last_mail_;
  return order == standing_.end() || own_affair ? last_mail_ : order->second;
}

Tracer::Link Tracer::remember(Cause cause, Tick due) {
  for (; !landings_.empty() && landings_.begin()->first < cause.tick; landings_.erase(landings_.begin()))
    in_flight_.erase(landings_.begin()->second);
  if (cause.earlier && cause.earlier->depth + 1 == longest_chain) cause.earlier.reset();
  cause.depth = cause.earlier ? cause.earlier->depth + 1 : 0;
  const void* address = cause.body.data();
  landings_.emplace(due, address);
  return in_flight_[address] = std::make_shared<const Cause>(std::move(cause));
}

void Tracer::commanded(Player player, Tick tick, const Value& command, std::span<const Input> inputs) {
  const auto given = std::make_shared<const Cause>(
      Cause{.sort = Cause::Sort::command, .tick = tick, .player = player, .body = command});
  for (const Input& input : inputs)
    remember({.tick = tick, .to = input.to, .body = input.body, .earlier = given}, tick + 1);
}

void Tracer::turn_begins(Id id, Tick tick, std::span<const Mail> inbox) {
  last_mail_.reset();
  for (const Mail& mail : inbox) {
    last_mail_ = link_to(mail.body);
    if (!last_mail_) last_mail_ = remember({Cause::Sort::untraced, tick, mail.sender, 0, {id}, *mail.body}, tick);
    if (!mail.body->type().standing) continue;
    std::vector<Id> named;
    if (is_service(id)) add_ids_in(mail.body->type(), mail.body->data(), named);
    for (const Id member : named) standing_[{member, id}] = last_mail_;
    if (!is_service(id)) standing_[{id, Id::none}] = last_mail_;
  }
}

void Tracer::posted(Id sender, Tick tick, Tick due, const Value& body, std::span<const Id> to, const Value* because) {
  Link earlier = because != nullptr ? link_to(because) : default_cause(sender, to.empty() ? Id::none : to.front());
  remember({Cause::Sort::message, tick, sender, 0, {to.begin(), to.end()}, body, std::move(earlier)}, due);
}

void Tracer::born(Id child, const Value& state) { standing_[{child, Id::none}] = link_to(&state); }

void Tracer::died(Id id, Tick tick, const Value* because) {
  if (subject_ == Id::none || subject_ == id)
    death_ = {id, tick, because != nullptr ? link_to(because) : default_cause(id, id)};
}

}  // namespace myriad
