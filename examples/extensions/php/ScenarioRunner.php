<?php

declare(strict_types=1);

namespace Kettle;

use Requirements\Test\ProcessRunner;
use Requirements\Test\RunnerConfig;
use Requirements\Test\RunnerExtension;
use Requirements\Test\TestResult;

/** Runs a command that takes `--case NAME --junit FILE`. */
final class ScenarioRunner implements RunnerExtension
{
    public function run(RunnerConfig $config, string $target): TestResult
    {
        $options = fn (string $reports) => ['--case', $target, '--junit', "$reports/out.xml"];
        return (new ProcessRunner())->run($config, $options);
    }
}
