<?php

// A project with Composer names vendor/autoload.php instead.

declare(strict_types=1);

require __DIR__ . '/CatalogSource.php';
require __DIR__ . '/ScenarioRunner.php';
