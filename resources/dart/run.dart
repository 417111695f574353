// An expression for the VM service to evaluate. It is applied to a closure that holds the caller's code.
((dynamic Function() run) {
  // Microtasks that an evaluation schedules wait for the next event, so there must be one.
  Future(() {});
  final value = run();
  // Without a listener, a failure would reach the app as an uncaught error.
  if (value is Future) value.then((_) {}, onError: (_) {});
  return value;
})
