#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>

#include "import/map_limits.h"
#include "import/tiled/cells.h"
#include "import/tiled/element.h"

namespace myriad::tiled {
namespace {

class Converter {
 public:
  Converter(std::string_view text, Allowance& values) : text_(text), values_(values) {}

  // Offsets must come in ascending order.
  size_t line_at(ptrdiff_t offset) {
    const size_t end = std::clamp(static_cast<size_t>(std::max<ptrdiff_t>(offset, 0)), counted_, text_.size());
    line_ += std::ranges::count(text_.substr(counted_, end - counted_), '\n');
    counted_ = end;
    return line_;
  }

  void convert(pugi::xml_node node, Element& element, size_t depth) {
    element.tag = node.name();
    element.line = line_at(node.offset_debug());
    values_.spend(1, element);
    absorb(node, element, depth);
  }

 private:
  void absorb(pugi::xml_node node, Element& element, size_t depth) {
    if (depth > map_limits::nesting)
      throw element.refusal(fmt::format("nested deeper than the limit of {}", map_limits::nesting));
    for (const pugi::xml_attribute attribute : node.attributes()) {
      values_.spend(1, element);
      element.attributes.emplace_back(attribute.name(), attribute.value());
    }
    std::string body;
    for (const pugi::xml_node child : node.children()) {
      const std::string_view tag = child.name();
      if (child.type() != pugi::node_element) {
        if (body.empty()) element.data_line = line_at(child.offset_debug());
        body += child.value();
      } else if (tag == "data" || tag == "properties") {
        absorb(child, element, depth + 1);
      } else if (tag == "tile" && (element.tag == "layer" || element.tag == "chunk")) {
        add_cell(child, element);
      } else {
        element.children.emplace_back().file = element.file;
        convert(child, element.children.back(), depth + 1);
      }
    }
    if (!body.empty()) element.attributes.emplace_back(element.tag == "property" ? "value" : "data", std::move(body));
  }

  void add_cell(pugi::xml_node tile, Element& element) {
    const std::string_view written = tile.attribute("gid").as_string("0");
    const auto gid = gid_in(written);
    if (!gid) {
      element.line = line_at(tile.offset_debug());
      throw element.refusal(bad_gid(written));
    }
    element.cells.push_back(*gid);
  }

  std::string_view text_;
  Allowance& values_;
  size_t counted_ = 0;
  size_t line_ = 1;
};

}  // namespace

Element parse_xml(std::string_view text, Element root, Allowance& values) {
  // The parser builds its whole tree before we see any of it, at about 100 bytes a mark.
  if (std::ranges::count_if(text, [](char letter) { return letter == '<' || letter == '='; }) > map_limits::xml_marks) {
    throw root.refusal(fmt::format(
        "over the limit of {} tags and attributes; set the tile layer format to CSV or Base64", map_limits::xml_marks));
  }
  Converter converter(text, values);
  pugi::xml_document document;
  const auto result = document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    root.line = converter.line_at(result.offset);
    throw root.refusal(fmt::format("the XML is cut short or malformed: {}", result.description()));
  }
  converter.convert(document.document_element(), root, 1);
  return root;
}

}  // namespace myriad::tiled
