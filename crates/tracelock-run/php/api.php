<?php

// The interfaces and classes that extensions are written against. Needs PHP 8.1.

declare(strict_types=1);

namespace Requirements\Model {
    final class Source
    {
        /** @param array<string, mixed> $options */
        public function __construct(
            public readonly string $id,
            public readonly string $uri,
            public readonly string $format,
            public readonly string $selector,
            public readonly ?string $snapshot = null,
            public readonly ?string $sha256 = null,
            public readonly array $options = [],
        ) {
        }
    }
}

namespace Requirements\Source {
    use Requirements\Model\Source;
    use Tracelock\Host;

    interface SourceExtension
    {
        /** @return list<Unit> */
        public function select(Source $source, string $selector, string $directory, bool $live): array;
    }

    final class Unit
    {
        public function __construct(public readonly string $location, public readonly string $text)
        {
        }
    }

    /** Reads a document through tracelock, with its limits, pins and snapshots. */
    final class ResourceLoader
    {
        /** @var array<string, string> Kept because select() is called once for each selector. */
        private static array $documents = [];

        /** Whether a snapshot is used is decided by the command line, whatever $live is. */
        public function read(Source $source, string $directory, bool $live): string
        {
            $fields = ['options' => (object) $source->options] + get_object_vars($source);
            $isRelative = preg_match('~^([/\\\\]|[a-z][a-z0-9+.-]*:)~i', $source->uri) !== 1;
            if ($isRelative && $directory !== Host::$request['directory']) {
                $fields['uri'] = "$directory/$source->uri";
            }
            return self::$documents[serialize($fields)] ??= self::load($fields);
        }

        /** @param array<string, mixed> $fields */
        private static function load(array $fields): string
        {
            $bytes = file_get_contents(Host::call(['type' => 'load', 'source' => $fields])['path']);
            return $bytes === false ? throw new \RuntimeException("cannot read {$fields['uri']}") : $bytes;
        }
    }
}

namespace Requirements\Test {
    use Tracelock\Host;

    interface RunnerExtension
    {
        public function run(RunnerConfig $config, string $target): TestResult;
    }

    final class RunnerConfig
    {
        /** @param list<string> $command */
        public function __construct(
            public readonly string $extension,
            public readonly array $command,
            public readonly string $directory,
            public readonly float $timeout = 60.0,
        ) {
        }
    }

    final class TestResult
    {
        /** @param 'passed'|'failed'|'error'|'unverified' $status */
        public function __construct(
            public readonly string $status,
            public readonly int $executedTests,
            public readonly string $message = '',
        ) {
        }
    }

    /** Has tracelock run a command and judge the JUnit files that it writes. */
    final class ProcessRunner
    {
        /** @param callable(string): list<string> $arguments Gets the directory for the reports. */
        public function run(RunnerConfig $config, callable $arguments): TestResult
        {
            $reply = Host::call([
                'type' => 'execute',
                'command' => array_map(strval(...), [
                    ...array_values($config->command),
                    ...array_values($arguments(Host::$request['reports'])),
                ]),
                'directory' => $config->directory,
                'timeout' => $config->timeout,
            ]);
            // This interface knows a skip only as a failure, and a class that tests for 'failed' must see it.
            $isSkip = $reply['status'] === 'skipped';
            $result = new TestResult($isSkip ? 'failed' : $reply['status'], $reply['tests'], $reply['message']);
            if ($isSkip) {
                Host::$skips[] = $result;
            }
            return $result;
        }
    }
}
