#include <fmt/core.h>

#include <iterator>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "import/map_limits.h"
#include "import/tiled/cells.h"
#include "import/tiled/element.h"

namespace myriad::tiled {
namespace {

// The parser tells its listener no positions, so the text counts lines as it is read.
struct CountingCursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  std::string_view::const_iterator at;
  size_t* line;
  bool after_break = false;

  const char& operator*() const { return *at; }
  bool operator==(const CountingCursor& other) const { return at == other.at; }
  CountingCursor& operator++() {
    // One character behind: the parser reads past a number before it reports it.
    *line += after_break ? 1 : 0;
    after_break = *at++ == '\n';
    return *this;
  }
};

std::string xml_tag(const Element& element) {
  const std::string& key = element.tag;
  if (key == "layers") {
    const std::string_view type = element.text("type");
    if (type == "tilelayer") return "layer";
    if (type == "objectgroup" || type == "group" || type == "imagelayer") return std::string(type);
    throw element.refusal(
        fmt::format("the layer's type is {}, expected tilelayer, objectgroup, imagelayer or group", excerpt(type)));
  }
  if (key == "properties") return "property";
  if (key == "tilesets" || key == "objects" || key == "tiles" || key == "chunks") return key.substr(0, key.size() - 1);
  return key;
}

Element beside(const Element& other, std::string tag) {
  Element element;
  element.tag = std::move(tag);
  element.file = other.file;
  element.line = other.line;
  return element;
}

void adopt_as_properties(Element& table, Element& owner) {
  for (auto& [name, value] : table.attributes) {
    owner.children.push_back(beside(table, "property"));
    owner.children.back().attributes = {{"name", std::move(name)}, {"value", std::move(value)}};
  }
}

// Before Tiled 1.2, properties and tiles were tables keyed by name and by id, and not lists.
void adopt_keyed(Element element, Element& parent) {
  if (element.tag == "properties") {
    adopt_as_properties(element, parent);
  } else if (element.tag == "tiles" || element.tag == "tileproperties") {
    for (Element& entry : element.children) {
      Element tile = beside(entry, "tile");
      const std::string id = entry.tag;
      if (element.tag == "tiles") {
        tile.attributes = std::move(entry.attributes);
        tile.children = std::move(entry.children);
      } else {
        adopt_as_properties(entry, tile);
      }
      tile.attributes.emplace_back("id", id);
      parent.children.push_back(std::move(tile));
    }
  } else {
    parent.children.push_back(std::move(element));
  }
}

// Listens to the parser, since its own tree would take 16 bytes a tile and keep no lines.
class Builder final : public nlohmann::json_sax<nlohmann::json> {
 public:
  Builder(Element root, const size_t& line, Allowance& values) : line_(line), values_(values) {
    open_.push_back({std::move(root)});
  }

  Element root() { return std::move(open_.front().element); }

  // Null stands for "absent", except where that would quietly move something to zero.
  bool null() override {
    const std::string& name = open_.back().key;
    return in_cells() || name == "x" || name == "y" ? scalar("null") : true;
  }
  bool boolean(bool value) override { return scalar(value ? "true" : "false"); }
  bool number_integer(int64_t value) override { return scalar(std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& written) override { return scalar(written); }
  bool string(std::string& value) override { return scalar(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return true; }

  bool number_unsigned(uint64_t value) override {
    if (!in_cells() || value > UINT32_MAX) return scalar(std::to_string(value));
    open_.back().element.cells.push_back(static_cast<uint32_t>(value));
    return true;
  }

  bool key(std::string& name) override {
    // Only known keys matter, and each element of a list copies its key.
    constexpr size_t longest_key = 256;
    open_.back().key = name.substr(0, longest_key);
    return true;
  }

  bool start_object(size_t /*size*/) override {
    deepen();
    if (depth_ > 1) open_.push_back({beside(open_.back().element, open_.back().key)});
    open_.back().element.line = line_;
    values_.spend(1, open_.back().element);
    return true;
  }

  bool end_object() override {
    if (--depth_ == 0) return true;
    Element element = std::move(open_.back().element);
    open_.pop_back();
    if (open_.back().arrays == 0) {
      adopt_keyed(std::move(element), open_.back().element);
    } else {
      element.tag = xml_tag(element);
      open_.back().element.children.push_back(std::move(element));
    }
    return true;
  }

  bool start_array(size_t /*size*/) override {
    if (depth_ == 0) throw refusal("found a list, expected an object");
    deepen();
    ++open_.back().arrays;
    return true;
  }

  bool end_array() override {
    --depth_;
    --open_.back().arrays;
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& token, const nlohmann::json::exception& error) override {
    const bool ended = std::string_view(error.what()).find("end of input;") != std::string_view::npos;
    throw refusal(
        ended
            ? "the JSON is cut short"
            : fmt::format("the JSON is cut short or malformed at {}",
                          excerpt(std::string_view(token).substr(token.size() - std::min<size_t>(token.size(), 20)))));
  }

 private:
  struct Open {
    Element element;
    std::string key = {};
    int32_t arrays = 0;
  };

  bool in_cells() const { return open_.back().arrays > 0 && open_.back().key == "data"; }

  Refusal refusal(std::string_view cause) {
    open_.back().element.line = line_;
    return open_.back().element.refusal(cause);
  }

  void deepen() {
    if (++depth_ > map_limits::nesting)
      throw refusal(fmt::format("nested deeper than the limit of {}", map_limits::nesting));
  }

  bool scalar(std::string value) {
    Open& open = open_.back();
    if (in_cells()) {
      const auto gid = gid_in(value);
      if (!gid) throw refusal(bad_gid(value));
      open.element.cells.push_back(*gid);
    } else if (open.arrays == 0) {
      values_.spend(1, open.element);
      open.element.attributes.emplace_back(open.key, std::move(value));
    }
    return true;
  }

  const size_t& line_;
  Allowance& values_;
  std::vector<Open> open_;
  size_t depth_ = 0;
};

}  // namespace

Element parse_json(std::string_view text, Element root, Allowance& values) {
  size_t line = 1;
  Builder builder(std::move(root), line, values);
  nlohmann::json::sax_parse(CountingCursor{text.begin(), &line}, CountingCursor{text.end(), &line}, &builder,
                            nlohmann::json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
  root = builder.root();
  if (const std::string* type = root.find("type")) root.tag = *type;
  return root;
}

}  // namespace myriad::tiled
