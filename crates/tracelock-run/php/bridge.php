<?php

// Answers one request of tracelock's extension protocol with a PHP class: php bridge.php CLASS [BOOTSTRAP]

declare(strict_types=1);

namespace Tracelock;

use Requirements\Model\Source;
use Requirements\Source\SourceExtension;
use Requirements\Source\Unit;
use Requirements\Test\RunnerConfig;
use Requirements\Test\RunnerExtension;
use Requirements\Test\TestResult;

require __DIR__ . '/api.php';

final class Host
{
    private const VERSION = 'tracelock/extension/v1';
    /** Sets messages apart from whatever else the class, its children or PHP itself print. */
    private const MARKER = "\n\x1etracelock ";

    /** @var array<string, mixed> */
    public static array $request;
    /** @var list<TestResult> Failures that tracelock knows as skips. */
    public static array $skips = [];

    public static function receive(): array
    {
        $message = json_decode((string) fgets(STDIN), true, flags: JSON_THROW_ON_ERROR);
        return $message['type'] === 'error' ? throw new \RuntimeException($message['message']) : $message;
    }

    public static function send(array $message): void
    {
        $flags = JSON_THROW_ON_ERROR | JSON_INVALID_UTF8_SUBSTITUTE;
        fwrite(STDOUT, self::MARKER . json_encode(['protocol' => self::VERSION] + $message, $flags) . "\n");
    }

    public static function call(array $message): array
    {
        self::send($message);
        return self::receive();
    }
}

function describe(object $extension): array
{
    $roles = ['source' => $extension instanceof SourceExtension, 'runner' => $extension instanceof RunnerExtension];
    return ['type' => 'roles', 'roles' => array_keys(array_filter($roles))];
}

function unit(Unit $unit): array
{
    // Replacing the bad bytes could make two different texts equal.
    if (preg_match('//u', "$unit->location $unit->text") !== 1) {
        throw new \RuntimeException("the unit at $unit->location is not UTF-8");
    }
    return ['location' => $unit->location, 'text' => $unit->text];
}

function select(SourceExtension $extension, array $request): array
{
    $given = $request['source'];
    $source = new Source(
        $given['id'],
        $given['uri'],
        $given['format'],
        $given['selector'],
        $given['snapshot'] ?? null,
        $given['sha256'] ?? null,
        $given['options'] ?? [],
    );
    $selections = [];
    foreach ($request['selectors'] as $selector) {
        try {
            $units = $extension->select($source, $selector, $request['directory'], $request['live']);
            $selections[] = ['units' => array_map(unit(...), array_values($units))];
        } catch (\Exception $exception) {
            $selections[] = ['error' => $exception->getMessage() ?: $exception::class];
        }
    }
    return ['type' => 'selections', 'selections' => $selections];
}

function run(RunnerExtension $extension, array $request): array
{
    $given = $request['config'];
    $config = new RunnerConfig($given['extension'], $given['command'], $given['directory'], $given['timeout']);
    $result = $extension->run($config, $request['target']);
    $isSkip = $result->status === 'unverified' || in_array($result, Host::$skips, true);
    return [
        'type' => 'result',
        'status' => $isSkip ? 'skipped' : $result->status,
        'tests' => $result->executedTests,
        'message' => $result->message,
    ];
}

/** A function of its own, so that the file cannot overwrite the bridge's variables. */
function bootstrap(string $path): void
{
    // Resolved first, or `require` would search the include path.
    require_once realpath($path) ?: throw new \RuntimeException("the bootstrap file $path does not exist");
}

function answer(string $class, ?string $bootstrap = null): array
{
    $request = Host::$request = Host::receive();
    if ($bootstrap !== null) {
        bootstrap($bootstrap);
    }
    if (!class_exists($class)) {
        throw new \RuntimeException("the class $class is not defined; `bootstrap` has to load it");
    }
    $extension = new $class();
    return match ($request['type']) {
        'describe' => describe($extension),
        'select' => select($extension, $request),
        'run' => run($extension, $request),
        default => throw new \RuntimeException("a PHP class cannot answer `{$request['type']}`"),
    };
}

try {
    Host::send(answer(...array_slice($argv, 1)));
} catch (\Throwable $thrown) {
    if ($thrown->getFile() !== __FILE__) {
        fwrite(STDERR, "$thrown\n");
    }
    Host::send(['type' => 'error', 'message' => $thrown->getMessage() ?: $thrown::class]);
}
