// An expression for the VM service to evaluate in dart:developer, with `future` in scope.
// It is applied to a handle, and posts the outcome under that handle.
((String handle) {
  Future<dynamic>(() => future).then(
    (value) => postEvent('appglass.settled', {
      'handle': handle,
      'text': value is num || value is bool || value == null ? '$value' : null,
      'objectId': value == null ? null : Service.getObjectId(value),
    }),
    onError: (error, stack) => postEvent('appglass.settled', {'handle': handle, 'thrown': '$error\n$stack'}),
  );
})
