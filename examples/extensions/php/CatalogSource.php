<?php

declare(strict_types=1);

namespace Kettle;

use Requirements\Model\Source;
use Requirements\Source\ResourceLoader;
use Requirements\Source\SourceExtension;
use Requirements\Source\Unit;

/** A JSON object of ids and texts. A selector is an id, or `*` for all. */
final class CatalogSource implements SourceExtension
{
    public function select(Source $source, string $selector, string $directory, bool $live): array
    {
        $json = (new ResourceLoader())->read($source, $directory, $live);
        $texts = json_decode($json, associative: true, flags: JSON_THROW_ON_ERROR);
        $hits = $selector === '*' ? $texts : array_intersect_key($texts, [$selector => true]);
        return array_map(fn ($id, string $text) => new Unit("entry:$id", $text), array_keys($hits), $hits);
    }
}
